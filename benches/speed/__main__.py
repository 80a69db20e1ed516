"""Time sightwalk beside its peers, and print the tables or write them into the docs.

    python -m benches.speed DATA [headline growth threads kernels costs matrix] [--write]

Needs Linux and the `bench` dependency group. Only `headline` reads DATA.
"""

import os

# Before the peers load.
os.environ["RAYON_NUM_THREADS"] = "1"

import argparse
import re
import warnings
from pathlib import Path

import pandas as pd

from . import matrix, tables
from .measure import machine

DOCS = Path(__file__).parents[2] / "docs"
SECTIONS = ("headline", "growth", "threads", "kernels", "costs", "matrix")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("data", type=Path)
parser.add_argument("sections", nargs="*", default=SECTIONS)
parser.add_argument("--features", default="", help="a regular expression for the matrix's rows")
parser.add_argument("--inputs", default="", help="a regular expression for the matrix's columns")
parser.add_argument("--write", action="store_true", help="replace the tables in docs/")
options = parser.parse_args()
warnings.filterwarnings("ignore", "Applying `local_binary_pattern` to floating-point")

for section in options.sections:
    if section == "matrix":
        text = tables.matrix_tables(pd.DataFrame(matrix.cells(options.features, options.inputs)))
    else:
        text = tables.markdown(getattr(tables, section)(options.data))
    text += f"\n\nMeasured on {machine()}."
    print(text, end="\n\n", flush=True)
    if options.write:
        page = DOCS / ("speed-matrix.md" if section == "matrix" else "performance.md")
        place = re.compile(rf"(?<=<!-- {section} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        page.write_text(place.sub(text + "\n", page.read_text("utf-8"), count=1), "utf-8")
