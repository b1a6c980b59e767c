from sensevec.cli import main

main()
