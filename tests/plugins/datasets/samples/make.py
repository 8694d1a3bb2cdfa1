"""Writes the samples from pandas, SciPy, openpyxl and LibreOffice into the current folder."""

import datetime
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import scipy.io
import scipy.sparse

X = np.array([[1.5, 10], [2.5, 20], [3.5, np.nan], [4.5, 40]])
KINDS = ["a", "b", "é", "b"]
DAYS = [datetime.datetime.fromisoformat(f"2001-02-0{day}T06:00") for day in range(3, 7)]

frame = pd.DataFrame({"w": X[:, 0], "h": X[:, 1], "seen": DAYS, "class": pd.Categorical(KINDS)}, [7, 3, 9, 1])
with pd.ExcelWriter("pandas.xlsx") as writer:
    frame.to_excel(writer, sheet_name="first")
    frame.assign(w=frame.w + 4).to_excel(writer, sheet_name="second", startrow=2, startcol=1, index=False)
    merged = frame.sort_values("class").set_index(["class", "w"])
    merged.to_excel(writer, sheet_name="merged")
frame.rename(columns={"class": "label"}).to_stata("pandas.dta", write_index=False, convert_dates={"seen": "tc"})

book = openpyxl.Workbook()
book.active.append(["A cover with remarks"])
sheet = book.create_sheet("data")
sheet.append(["Trial of 2001, all sites"])
sheet.merge_cells("A1:D1")
sheet.append([])
sheet.append(["w", "h", "seen", "class"])
for row, (day, kind) in enumerate(zip(DAYS, KINDS), 4):
    sheet.append([row - 2.5, "=1/0" if row == 6 else f"=10*A{row}-5", day, f'="{kind}"'])
book.save("uncalculated.xlsx")
subprocess.run(["soffice", "--convert-to", "xlsx", "--outdir", "office", "uncalculated.xlsx"], check=True)
Path("office/uncalculated.xlsx").rename("office.xlsx")
Path("office").rmdir()

scipy.io.savemat("scipy.mat", {"X": X, "y": np.array(KINDS, object), "note": "a remark"}, do_compression=True)
several = {
    "across": X.T.astype(np.float32),
    "sparse": scipy.sparse.csc_matrix(np.nan_to_num(X)),
    "names": np.array(["ab", "c", "ab", "c"]),
    "subject": np.array([1, 1, 2, 2]) + 2**60,
    "held": {"X": X[:2] + 4, "y": np.array(["c", "c"])},
    "cube": np.zeros((4, 2, 2)),
}
scipy.io.savemat("several.mat", several)
scipy.io.savemat("one.mat", {"data": np.column_stack([[1, 2, 1, 2], X[:, 0], [5, 5, 6, 6]])})

# Four rows of 300 columns, with cells out of order, given twice, and 0.
values, columns, starts = [2.0, 1, 3, 4, 0, 5], [299, 0, 7, 7, 8, 1], [0, 2, 5, 5, 6]
listed = scipy.sparse.csr_matrix((values, columns, starts), (4, 300))
scipy.sparse.save_npz("csr.npz", listed)
scipy.sparse.save_npz("csc.npz", listed.tocsc().astype(np.int8))
scipy.sparse.save_npz("coo.npz", scipy.sparse.coo_array((values[::-1], ([3, 1, 1, 1, 0, 0], columns[::-1]))), False)
scipy.io.savemat("wide.mat", {"X": listed.astype(float), "y": [1, 2, 1, 2]}, do_compression=True)

types = pd.DataFrame({
    "a": pd.array([100, -127, None], "Int8"),
    "note": ["p", "q", "p"],
    "b": pd.array([32740, -32767, None], "Int16"),
    "c": pd.array([2147483620, -2147483647, None], "Int32"),
    "label": ["a", "bb", "a"],
    "d": np.array([2.0**126, -0.5, np.nan], np.float32),
    "e": [2.0**1022, -1e300, np.nan],
})
for name, order in (("types.dta", "<"), ("types-swapped.dta", ">")):
    types.to_stata(name, write_index=False, version=117, convert_strl=["note"], byteorder=order)
