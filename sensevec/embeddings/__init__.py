"""The one type that queries and scoring use, and the file formats that it comes from."""
