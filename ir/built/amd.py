"""The kernels of AMD's assembly and code objects, from the metadata that LLVM's AMDGPUUsage describes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from warplog.ir.built.kernel import Kernel, Malformed

_PROCESSOR = re.compile(r"gfx\d+(?:-\d)?-generic|gfx[\da-f]+")
_TARGET = re.compile(r'^[ \t]*\.amdgcn_target[ \t]+"(.*)"', re.MULTILINE)
_METADATA = re.compile(r"^[ \t]*\.(end_)?amdgpu_metadata\b.*\n?", re.MULTILINE)
_DESCRIPTOR = re.compile(
    r'^[ \t]*\.amdhsa_(?:kernel[ \t]+"?([^"\s]+)|next_free_vgpr[ \t]+(\d{1,4})[ \t]*$)', re.MULTILINE
)
# Most of the metadata, and nothing here reads it. It is passed over where it is laid out as LLVM does.
_ARGUMENTS = re.compile(r"(\n  [ -] \.args:)(?:\n {6}.*)++")
_FUNCTION = re.compile(r"; -- Begin function (.*)\n")
_COMMENT = re.compile(r"^; (\w+): (\d+)(?: bytes.*)?$", re.MULTILINE)
_MAX_DEPTH = 20
NO_METADATA = "it has no HSA metadata on its kernels, so it is cut short, or was not built for HIP, OpenCL or Triton"


def in_assembly(text: str) -> list[Kernel]:
    _, *pieces = _METADATA.split(text)
    if pieces[::2] != [None, "end_"] * max(len(pieces) // 4, 1):
        raise Malformed(NO_METADATA)
    target = _TARGET.search(text)
    claimed, name = {}, ""
    for kernel, registers in _DESCRIPTOR.findall(text):
        name = kernel or name
        if registers:
            claimed[name] = int(registers)
    found = (each for block in pieces[1::4] for each in in_metadata(_loaded(block), target[1] if target else ""))
    return [replace(each, claimed_vector=claimed.get(each.name)) for each in found]


def in_comments(text: str) -> list[Kernel]:
    """Of LLVM's own output. For a system other than HSA, only its comments have the figures."""
    _, *pieces = _FUNCTION.split(text)
    found = []
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        said = {key: int(number) for key, number in _COMMENT.findall(body)}
        if said.keys() >= {"NumVgprs", "TotalNumSgprs", "ScratchSize", "LDSByteSize"}:
            vector, scratch = said.get("TotalNumVgprs", said["NumVgprs"]), said["ScratchSize"]
            spilled = scratch // 4 if "Folded Spill" in body else 0
            rest = said.get("NumAgprs", 0), said["TotalNumSgprs"], spilled
            found.append(Kernel(name, "", 0, vector, scratch, said["LDSByteSize"], *rest))
    return found


def in_metadata(metadata: Any, target: str = "") -> Iterator[Kernel]:
    entries = metadata.get("amdhsa.kernels") if isinstance(metadata, dict) else None
    if not isinstance(entries, list):
        raise Malformed(NO_METADATA)
    named = _PROCESSOR.search(f"{metadata.get('amdhsa.target')} {target}")
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get(".name"), str):
            raise Malformed("its metadata has a kernel with no .name")
        yield _kernel(entry, named[0] if named else "")


def claimed_in(descriptor: bytes, kernel: Kernel) -> int:
    """The low bits of COMPUTE_PGM_RSRC1 count blocks of registers."""
    if kernel.processor.startswith(("gfx125", "gfx12-5")):
        block = 16
    else:
        block = 8 if kernel.wave_size == 32 or re.match("gfx9(0a|4|5|-4)", kernel.processor) else 4
    return ((descriptor[48] & 63) + 1) * block


def _kernel(entry: dict[str, Any], processor: str) -> Kernel:
    def whole(key: str, said: object) -> int:
        if not isinstance(said, int | str) or not re.fullmatch(r"[0-9]{1,10}", str(said)):
            raise Malformed(f"the metadata of the kernel {entry['.name']} has no number for {key}")
        return int(said)

    def number(key: str, default: int | None = None) -> int:
        return whole(key, entry.get(key, default))

    scratch, wave_size = number(".private_segment_fixed_size"), number(".wavefront_size")
    if wave_size not in (32, 64):
        raise Malformed(f"the kernel {entry['.name']} has waves of {wave_size} lanes")
    size, required = None, entry.get(".reqd_workgroup_size")
    if isinstance(required, list) and len(required) == 3:
        x, y, z = (min(whole(".reqd_workgroup_size", each), 2**20) for each in required)
        size = (x, y, z) if x * y * z else None
    properties = {"max_group_size": number(".max_flat_workgroup_size", 1024)}
    if str(entry.get(".workgroup_processor_mode")).lower() in ("0", "false"):
        properties["one_compute_unit"] = 1
    # What is spilled to accumulators takes no scratch.
    spilled = min(number(".vgpr_spill_count"), (scratch + 3) // 4) if ".vgpr_spill_count" in entry else None
    return Kernel(
        entry[".name"],
        processor,
        wave_size,
        vector=number(".vgpr_count"),
        scratch_bytes=scratch,
        shared_bytes=number(".group_segment_fixed_size"),
        accumulator=number(".agpr_count", 0),
        scalar=number(".sgpr_count"),
        spilled_vector=spilled,
        dynamic_stack=str(entry.get(".uses_dynamic_stack")).lower() == "true",
        group_size=size,
        properties=properties,
    )


def _loaded(block: str) -> Any:
    """Every scalar stays text, since a kernel may be called `on` or `null`."""
    import yaml

    block = _ARGUMENTS.sub(r"\1", block)
    try:
        depth = 0
        for event in yaml.parse(block, yaml.CBaseLoader):  # The loader recurses in C, and follows aliases.
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise Malformed("its metadata nests too deeply, or has an alias")
        return yaml.load(block, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise Malformed(f"its metadata is not YAML: {getattr(error, 'problem', None) or 'a bad character'}") from None
