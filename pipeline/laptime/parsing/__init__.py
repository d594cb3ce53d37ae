"""From bytes to text, JSON, tables, numbers and dates, in the forms that people save them.

Every reader goes through this layer, so none of them deals with encodings or dialects.
"""

from laptime.parsing.document import Document
from laptime.parsing.sheet import Sheet, find_sheet

__all__ = ["Document", "Sheet", "find_sheet"]
