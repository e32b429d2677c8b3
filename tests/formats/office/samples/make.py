"""Makes the samples beside it anew, with LibreOffice. Whatever says "secret" in them is not meant to be read."""

import gzip
import subprocess
import tempfile
from pathlib import Path

FORMATS = {
    "notice.fodt": "docx doc odt rtf",
    "exams.fods": "xlsx xls ods",
    "talk.fodp": "pptx ppt odp",
    "statute.fodt": "docx doc odt",
}
HERE = Path(__file__).parent

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        office = ["soffice", f"-env:UserInstallation={Path(folder).as_uri()}/profile", "--headless"]
        for source, formats in FORMATS.items():
            for format in formats.split():
                subprocess.run([*office, "--convert-to", format, "--outdir", folder, HERE / source], check=True)
                made = Path(folder, source).with_suffix(f".{format}")
                (HERE / f"{made.name}.gz").write_bytes(gzip.compress(made.read_bytes(), mtime=0))
