"""The platforms that a library can be made for."""

from dataclasses import dataclass

IMPORT_LIBRARY = "microvolve.lib"  # by which a Windows program links to the DLL


@dataclass(frozen=True)
class Target:
    name: str
    triple: str  # for LLVM
    cpu: str  # the oldest that the library runs on
    linker_target: str  # for Zig
    library: str  # the file's name

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]

    @property
    def is_windows(self) -> bool:
        return self.system == "windows"

    @property
    def is_narrow(self) -> bool:
        """Its pointers have 32 bits."""
        return self.name.endswith("-x86")

    @property
    def files(self) -> list[str]:
        """Those that the linker writes."""
        return [self.library, *[IMPORT_LIBRARY] * self.is_windows]


# A Pentium 4 has SSE2, without which 32-bit code would round otherwise than the package does.
TARGETS = {
    target.name: target
    for target in (
        Target("linux-x86-64", "x86_64-unknown-linux-gnu", "x86-64", "x86_64-linux-gnu.2.17", "libmicrovolve.so"),
        Target("linux-arm64", "aarch64-unknown-linux-gnu", "generic", "aarch64-linux-gnu.2.17", "libmicrovolve.so"),
        Target("linux-x86", "i686-unknown-linux-gnu", "pentium4", "x86-linux-gnu.2.17", "libmicrovolve.so"),
        Target("macos-x86-64", "x86_64-apple-macosx11.0", "x86-64", "x86_64-macos.11.0", "libmicrovolve.dylib"),
        Target("macos-arm64", "arm64-apple-macosx11.0", "apple-m1", "aarch64-macos.11.0", "libmicrovolve.dylib"),
        Target("windows-x86-64", "x86_64-w64-windows-gnu", "x86-64", "x86_64-windows-gnu", "microvolve.dll"),
        Target("windows-x86", "i686-w64-windows-gnu", "pentium4", "x86-windows-gnu", "microvolve.dll"),
    )
}
