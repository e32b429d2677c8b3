"""How much one file may unfold to. Each limit is tested before the work that it bounds."""

from crawler.formats.errors import Unreadable

MAX_UNPACKED = 256 * 2**20  # bytes of an archive, its pictures and films aside
MAX_TREE = 64 * 2**20  # bytes of XML that are held at once. Sheets are read row by row instead
MAX_RATIO = 200  # of unpacked to packed bytes, in an archive that unpacks to more than RATIO_FROM
RATIO_FROM = 16 * 2**20
MAX_ENTRIES = 20_000
MAX_CELLS = 2_000_000
MAX_CHARACTERS = 20_000_000


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"the file has more than {MAX_CELLS} cells")


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise Unreadable(f"the file has more than {MAX_CHARACTERS} characters")
