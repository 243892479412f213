"""Python as it was written for 1.1: `weft.esper`. Never edit this file."""

import contextlib

import pytest

import weft.esper as esper


class Position:
    pass


class Velocity:
    pass


@contextlib.contextmanager
def own_world():
    before = esper.current_world
    esper.switch_world("compatibility")
    try:
        assert esper.current_world == "compatibility" and before in esper.list_worlds()
        yield
    finally:
        esper.switch_world(before)
        esper.delete_world("compatibility")


def test_entities_and_components():
    with own_world():
        position, velocity = Position(), Velocity()
        player, other = esper.create_entity(position), esper.create_entity()
        esper.add_component(player, velocity)
        esper.add_component(other, "alias", type_alias=Position)
        esper.clear_cache()
        assert esper.version.startswith("3.") and sorted(esper.get_entities()) == [player, other]
        assert dict(esper.get_component(Position)) == {player: position, other: "alias"}
        assert esper.get_components(Position, Velocity) == [(player, (position, velocity))]
        assert esper.components_for_entity(player) == esper.try_components(player, Position, Velocity)
        assert esper.component_for_entity(player, Position) is position and esper.has_component(other, Position)
        assert esper.try_component(other, Velocity) is None and not esper.has_components(other, Position, Velocity)
        assert esper.remove_component(player, Velocity) is velocity
        assert esper.try_remove_component(player, Velocity) is None
        esper.delete_entity(other, immediate=True)
        esper.delete_entity(player)
        assert not esper.entity_exists(player) and list(esper.get_entities()) == [player]
        esper.clear_dead_entities()
        assert list(esper.get_entities()) == []
        esper.create_entity()
        esper.clear_database()
        assert esper.create_entity() == 1


def test_processors():
    class Early(esper.Processor):
        def process(self, log):
            log.append("early")

    class Late(esper.Processor):
        def process(self, log):
            log.append("late")

    with own_world():
        log = []
        esper.add_processor(Late())
        esper.add_processor(Early(), priority=1)
        esper.process(log)
        esper.remove_processor(Late)
        esper.timed_process(log=log)
        assert log == ["early", "late", "early"] and list(esper.process_times) == ["Early"]
        assert esper.get_processor(Early).priority == 1
        with pytest.raises(NotImplementedError):
            esper.Processor().process()


def test_events():
    def note(value):
        log.append(value)

    with own_world():
        log = []
        esper.set_handler("hit", note)
        esper.dispatch_event("hit", 1)
        assert list(esper.event_registry) == ["hit"]
        esper.remove_handler("hit", note)
        esper.dispatch_event("hit", 2)
        assert log == [1]
