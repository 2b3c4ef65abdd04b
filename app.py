"""Entry point for Hugging Face Spaces. On your own computer, use `python run.py` or `lusr serve`."""

from pages.server import serve

if __name__ == "__main__":
    serve()
