import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "microvolve"
# Each may import only itself and those before it.
LAYERS = [
    *["errors", "limits", "names", "files", "compiler"],
    *["scenario", "engine", "toolkit", "controllers", "games", "search", "viewer", "papers", "bridges"],
    *["native", "evolving", "studies", "reference", "__init__", "cli", "__main__"],
]


def layers_imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file}: the compile cache does not follow relative imports"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *parts in ((prefix + alias.name).split(".") for alias in node.names):
                if package == "microvolve" and parts != ["__version__"]:
                    yield parts[0] if parts and parts[0] in LAYERS else "__init__"


@pytest.mark.parametrize("layer", sorted({file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")}))
def test_imports_point_only_at_earlier_layers(layer):
    path = PACKAGE / layer
    allowed = set(LAYERS[: LAYERS.index(path.stem) + 1])
    if path.stem == "toolkit":  # the controllers' public face
        allowed.add("controllers")
    files = path.rglob("*.py") if path.is_dir() else [path]
    assert not {file.name: later for file in files if (later := set(layers_imported_by(file)) - allowed)}
