"""Text to tokens and back. Imports no other part."""
