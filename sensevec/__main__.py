import sys


def main() -> None:
    try:
        from sensevec.cli import app
    except KeyboardInterrupt:  # before there is a handler
        sys.exit(130)
    app(prog_name="sensevec")


if __name__ == "__main__":
    main()
