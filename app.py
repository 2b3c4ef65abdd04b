"""Entry point for Hugging Face Spaces. On your own computer, use `make run` or `lusr serve`."""

from pages.server import serve

if __name__ == "__main__":
    serve()
