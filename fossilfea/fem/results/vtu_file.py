"""VTK's XML file of an unstructured grid, with its arrays compressed and appended.

VTK's own writer needs every array in memory at once, and crashes on a full disk.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import NDArray

from fossilfea.base.files.atomic import atomic_file

Arrays = Iterable[tuple[str, NDArray[Any]]]

_BLOCK_BYTES = 2**20
_KINDS = {"f": "Float", "i": "Int", "u": "UInt"}
_FILE = {
    "type": "UnstructuredGrid",
    "version": "1.0",
    "byte_order": "LittleEndian",
    "header_type": "UInt64",
    "compressor": "vtkZLibDataCompressor",
}


def write_sections(
    path: str | os.PathLike[str], sections: Mapping[str, Arrays], shown: str | None = None
) -> None:
    """`sections` has the named arrays under each of the format's tags, such as "PointData".

    An array is dropped once it is compressed. `shown` is the point array that a viewer opens with.
    """
    root = Element("VTKFile", _FILE)
    grid = SubElement(root, "UnstructuredGrid")
    piece, packed, rows = SubElement(grid, "Piece"), {}, {}
    for tag, arrays in sections.items():
        section = SubElement(grid if tag == "FieldData" else piece, tag)
        if shown and tag == "PointData":
            section.set("Scalars", shown)
        for name, array in arrays:
            kind = f"{_KINDS[array.dtype.kind]}{8 * array.itemsize}"
            entry = SubElement(section, "DataArray", type=kind, Name=name, format="appended")
            if array.ndim > 1:
                entry.set("NumberOfComponents", str(array.shape[1]))
            if tag == "FieldData":
                entry.set("NumberOfTuples", str(len(array)))
            packed[entry], rows[tag] = _compressed(array), str(len(array))
    piece.attrib = {"NumberOfPoints": rows["Points"], "NumberOfCells": rows["Cells"]}
    # meshio renumbers offsets as it reads, and can confuse two unless the last array comes first.
    content: list[bytes] = []
    for entry in reversed(list(root.iter("DataArray"))):
        entry.set("offset", str(sum(map(len, content))))
        content += packed[entry]
    indent(root)
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        file.write(tostring(root, "utf-8", xml_declaration=True).removesuffix(b"</VTKFile>"))
        file.writelines([b'<AppendedData encoding="raw">\n_', *content])
        file.write(b"\n</AppendedData>\n</VTKFile>\n")


def _compressed(array: NDArray[Any]) -> list[bytes]:
    """The format's header, and then the blocks."""
    from imagecodecs import deflate_encode

    data = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().view(np.uint8)
    # This is libdeflate. It writes zlib's format, sooner and a tenth smaller than zlib does.
    starts = range(0, len(data), _BLOCK_BYTES)
    blocks = [
        bytes(deflate_encode(data[at : at + _BLOCK_BYTES].tobytes(), level=1)) for at in starts
    ]
    header = [len(blocks), _BLOCK_BYTES, len(data) % _BLOCK_BYTES, *map(len, blocks)]
    return [np.array(header, "<u8").tobytes(), *blocks]
