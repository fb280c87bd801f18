"""CSV cells that a spreadsheet shows as text."""

# A spreadsheet runs a cell that starts with one of these (OWASP, "CSV Injection").
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text that would be taken for a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
