import gc
import sys


def main() -> None:
    # Importing and compiling make many lasting objects, which Python would search again and again.
    gc.set_threshold(50_000)
    try:
        from sensevec.cli import app
    except KeyboardInterrupt:  # before there is a handler
        sys.exit(130)
    try:
        app(prog_name="sensevec")
    finally:
        gc.freeze()  # or it would search them once more at exit


if __name__ == "__main__":
    main()
