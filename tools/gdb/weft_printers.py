"""Shows Weft's `Entity`, `Result`, `Value` and `World` in gdb. Load it with `source weft_printers.py`.

The printers only read memory and call no function, so they work on a core file too. They know the private members
of this release of Weft, built with libstdc++.
"""

from collections.abc import Iterator
from typing import Any

import gdb
import gdb.printing

Children = Iterator[tuple[str, Any]]


def text_of(view: Any) -> str:
    """The contents of a `std::string_view`."""
    return str(view["_M_str"].string(errors="replace", length=int(view["_M_len"])))


def elements_of(vector: Any) -> tuple[Any, int]:
    """The first element of a `std::vector`, and their number."""
    start = vector["_M_impl"]["_M_start"]
    return start, int(vector["_M_impl"]["_M_finish"] - start)


def each_in(vector: Any) -> Iterator[Any]:
    start, count = elements_of(vector)
    return (start[index] for index in range(count))


def contents_of(optional: Any) -> Any:
    """The value of a `std::optional`, or None."""
    payload = optional["_M_payload"]
    return payload["_M_payload"]["_M_value"] if payload["_M_engaged"] else None


def array_in(buffer: Any, element: str) -> Any:
    return buffer["data_"].cast(gdb.lookup_type(element).pointer())


def value_at(address: Any, type_name: str) -> Any:
    """The value of that type, or None if the debugger does not know the type by the compiler's name for it."""
    name = "std::string" if type_name.startswith("std::__cxx11::basic_string<char") else type_name
    try:
        return address.cast(
            gdb.lookup_type(name.replace("{anonymous}", "(anonymous namespace)")).pointer()
        ).dereference()
    except gdb.error:
        return None


def handle_text(slot: int, generation: int) -> str:
    return f"{slot}v{generation}" if slot or generation else "null"


class Printer:
    def __init__(self, value: Any) -> None:
        self._value = value


class EntityPrinter(Printer):
    def to_string(self) -> str:
        bits = int(self._value["bits_"])
        return handle_text(bits & 0xFFFFFFFF, bits >> 32)


class ResultPrinter(Printer):
    def to_string(self) -> str:
        has_value = self._value.type.strip_typedefs().template_argument(0).code != gdb.TYPE_CODE_VOID
        error = contents_of((self._value["status_"] if has_value else self._value)["error_"])
        if error is not None:
            # Only a Weft with debugging information describes `Error`. Its message follows its virtual table.
            word = gdb.lookup_type("void").pointer()
            return f"failure: {value_at(error.address.cast(word.pointer()) + 1, 'std::string')}"
        return f"success: {contents_of(self._value['value_'])}" if has_value else "success"


class ValuePrinter(Printer):
    def to_string(self) -> str:
        view = self._value["view_"]
        name = text_of(view["type_"]["name"])
        if view["bit_field_"]:
            return f"a bit-field of {name}"
        value = value_at(view["place_"], name)
        return f"{name} at {view['place_']}" if value is None else f"{name}: {value}"


class WorldPrinter(Printer):
    """Lists the living entities by slot, each with its components by name."""

    def to_string(self) -> str:
        storage = self._value["parts_"]["storage"]
        return f"World of {int(storage['slots']['alive_'])} entities" if storage else "World that was moved from"

    def children(self) -> Children:
        storage = self._value["parts_"]["storage"]
        if not storage:
            return
        slots = array_in(storage["slots"]["buffer_"], "weft::detail::Slot")
        tables, _ = elements_of(storage["tables"]["ranked_"])
        sparse = self._sparse_places(storage)
        for index in range(int(storage["slots"]["size_"])):
            if rank := int(slots[index]["rank"]):
                places = [(column, int(slots[index]["row"])) for column in each_in(tables[rank]["columns"])]
                parts = sorted(self._component(*place) for place in places + sparse.get(index, []))
                yield handle_text(index, int(slots[index]["generation"])), f"{{{', '.join(parts)}}}"

    @staticmethod
    def _sparse_places(storage: Any) -> dict[int, list[tuple[Any, int]]]:
        places: dict[int, list[tuple[Any, int]]] = {}
        for store in each_in(storage["sparse_stores"]):
            entities, column = (
                array_in(store["set"]["entities_"], "weft::Entity"),
                next(each_in(store["set"]["columns"])),
            )
            for row in range(int(store["set"]["size"])):
                places.setdefault(int(entities[row]["bits_"]) & 0xFFFFFFFF, []).append((column, row))
        return places

    @staticmethod
    def _component(column: Any, row: int) -> str:
        name, stride = text_of(column["type"]["name"]), int(column["stride"])
        value = value_at(column["values_"]["data_"] + row * stride, name) if stride else None
        is_off = column["off"] and int(column["off"][row // 64]) >> row % 64 & 1
        return (name if value is None else f"{name} = {value}") + " (off)" * bool(is_off)


def make_printers() -> Any:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("weft")
    printers.add_printer("Entity", "^weft::Entity$", EntityPrinter)
    printers.add_printer("Result", "^weft::Result<.*>$", ResultPrinter)
    printers.add_printer("Value", "^weft::(Const)?Value$", ValuePrinter)
    printers.add_printer("World", "^weft::World$", WorldPrinter)
    return printers


gdb.printing.register_pretty_printer(None, make_printers(), replace=True)
