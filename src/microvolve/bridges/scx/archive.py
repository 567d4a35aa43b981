"""Packing a map's sections into an archive that both OpenBW and the retail game open."""

import numpy as np
from chklib import Chk
from chklib.mpq import FLAG_COMPRESS, FLAG_EXISTS, SCENARIO_PATH, MpqWriter


class SectorWriter(MpqWriter):
    """OpenBW reads only files that are marked as compressed, and not with zlib, which is all that chklib offers.

    The format lets any sector of such a file be stored as it is, so here every one is.
    """

    def _pack_file(self, data: bytes, compress: bool) -> tuple[bytes, int]:
        bounds = np.array([*range(0, len(data), self.sector_size), len(data)], "<u4")
        return (bounds + bounds.nbytes).tobytes() + data, FLAG_EXISTS | FLAG_COMPRESS


def archive_of(sections: dict[str, bytes]) -> bytes:
    chk, writer = Chk(), SectorWriter()
    for name, content in sections.items():
        chk.add_section(name, content)
    if len(chk.to_bytes()) % writer.sector_size == 0:  # OpenBW takes a full last sector for an empty one
        chk.add_section("DD2", b"")
    writer.add(SCENARIO_PATH, chk.to_bytes())
    return writer.to_bytes()
