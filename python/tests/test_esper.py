import gc
import weakref

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

import weft.esper as esper


class A:
    pass


class B:
    pass


class C:
    pass


@pytest.fixture(autouse=True)
def fresh_world():
    esper.switch_world("test")
    yield
    esper.switch_world("default")
    esper.delete_world("test")


classes = st.sampled_from([A, B, C])
ids = st.integers(0, 12)


class Machine(RuleBasedStateMachine):
    """Queries are asked only now and then, so that their lists must catch up with several changes at once."""

    def __init__(self):
        super().__init__()
        esper.clear_database()
        self.model, self.last, self.doomed, self.lists = {}, 0, set(), []

    @rule(kinds=st.lists(classes, max_size=4))
    def create(self, kinds):
        components = [cls() for cls in kinds]
        self.last += 1
        assert esper.create_entity(*components) == self.last
        self.model[self.last] = {type(component): component for component in components}

    @rule(entity=ids, cls=classes, alias=st.none() | classes)
    def add(self, entity, cls, alias):
        component = cls()
        if entity in self.model:
            esper.add_component(entity, component, type_alias=alias)
            self.model[entity][alias or cls] = component
        else:
            with pytest.raises(KeyError):
                esper.add_component(entity, component)

    @rule(entity=ids, cls=classes)
    def remove(self, entity, cls):
        if cls in self.model.get(entity, {}):
            assert esper.remove_component(entity, cls) is self.model[entity].pop(cls)
        else:
            with pytest.raises(KeyError):
                esper.remove_component(entity, cls)

    @rule(entity=ids, immediate=st.booleans())
    def delete(self, entity, immediate):
        if entity in self.model and entity not in self.doomed:
            esper.delete_entity(entity, immediate)
            self.model.pop(entity) if immediate else self.doomed.add(entity)

    @rule()
    def process(self):
        esper.process()
        while self.doomed:
            del self.model[self.doomed.pop()]

    @rule(kinds=st.lists(classes, min_size=1, max_size=2))
    def query(self, kinds):
        rows = [
            (entity, tuple(has[cls] for cls in kinds)) for entity, has in self.model.items() if has.keys() >= {*kinds}
        ]
        self.lists.append((esper.get_components(*kinds), rows))
        assert all(given == expected for given, expected in self.lists)
        assert esper.get_component(kinds[0]) == [(e, has[kinds[0]]) for e, has in self.model.items() if kinds[0] in has]

    @rule(entity=ids, cls=classes)
    def look_up(self, entity, cls):
        has = self.model.get(entity)
        assert esper.entity_exists(entity) == (has is not None and entity not in self.doomed)
        assert esper.try_component(entity, cls) is (has or {}).get(cls)
        assert list(esper.get_entities()) == list(self.model)
        if has is not None:
            assert esper.components_for_entity(entity) == tuple(has.values())
            assert esper.has_component(entity, cls) == (cls in has)
            assert esper.has_components(entity, cls, A) == (cls in has and A in has)
            assert esper.try_components(entity, cls) == ((has[cls],) if cls in has else None)


TestEsperAgainstAModel = Machine.TestCase


def test_a_missing_entity_or_component_is_a_key_error_that_names_it():
    entity = esper.create_entity(A())
    for call, key in [
        (lambda: esper.component_for_entity(9, A), 9),
        (lambda: esper.component_for_entity(entity, B), B),
        (lambda: esper.component_for_entity(None, A), None),
        (lambda: esper.components_for_entity(9), 9),
        (lambda: esper.has_component(9, A), 9),
        (lambda: esper.has_components(9, A), 9),
        (lambda: esper.delete_entity(9, immediate=True), 9),
        (lambda: (esper.delete_entity(9), esper.delete_entity(entity), esper.process()), 9),
    ]:
        with pytest.raises(KeyError) as caught:
            call()
        assert caught.value.args == (key,)
    esper.process()
    assert list(esper.get_entities()) == []


def test_a_list_is_the_same_until_it_changes_and_editing_it_does_no_lasting_harm():
    first = esper.create_entity(A())
    assert esper.get_component(A) is esper.get_component(A)
    esper.get_component(A).clear()
    second = esper.create_entity(A())
    assert [entity for entity, _ in esper.get_component(A)] == [first, second]


def test_a_query_that_is_seldom_asked_stays_right():
    assert esper.get_component(A) == []
    entities = [esper.create_entity(A()) for _ in range(3000)]
    esper.delete_entity(entities.pop(7), immediate=True)
    assert [entity for entity, _ in esper.get_component(A)] == entities


def test_a_deleted_component_is_freed_at_once_and_its_finaliser_may_use_the_world():
    class Mine:
        def __del__(self):
            esper.create_entity(B())

    entity = esper.create_entity(Mine())
    assert len(esper.get_component(Mine)) == 1
    esper.delete_entity(entity, immediate=True)
    assert len(esper.get_component(B)) == 1


def test_processors_run_by_priority():
    log = []

    class First(esper.Processor):
        def process(self, *args, **kwargs):
            log.append((type(self).__name__, args, kwargs))

    class Second(First):
        pass

    second = Second()
    esper.add_processor(second)
    esper.add_processor(First(), priority=2)
    esper.timed_process(1, key=2)
    assert log == [("First", (1,), {"key": 2}), ("Second", (1,), {"key": 2})]
    assert list(esper.process_times) == ["First", "Second"] and esper.get_processor(Second) is second
    esper.remove_processor(First)
    esper.process()
    assert log[2:] == [("Second", (), {})] and esper.get_processor(First) is None


def test_handlers_are_held_weakly_and_belong_to_their_world():
    log = []

    class Listener:
        def hear(self, *args):
            log.append(args)

    listener = Listener()
    esper.set_handler("ping", listener.hear)
    esper.set_handler("ping", listener.hear)
    esper.dispatch_event("ping", 1)
    esper.switch_world("default")
    esper.dispatch_event("ping", 2)
    del listener
    esper.switch_world("test")
    assert log == [(1,)] and esper.event_registry == {}

    def handler():
        log.append("function")

    esper.set_handler("pong", handler)
    esper.remove_handler("pong", handler)
    esper.dispatch_event("pong")
    assert log == [(1,)]


def test_worlds_are_apart_and_a_deleted_one_is_freed():
    esper.create_entity(A())
    esper.switch_world("other")
    component = A()
    assert (esper.create_entity(component), esper.current_world) == (1, "other")
    assert esper.get_component(A) == [(1, component)]
    with pytest.raises(PermissionError):
        esper.delete_world("other")
    esper.switch_world("test")
    reference = weakref.ref(component)
    del component
    esper.delete_world("other")
    gc.collect()
    assert reference() is None and esper.list_worlds() == ["default", "test"]


def test_removing_a_type_that_no_entity_has_ignores_the_id():
    entity = esper.create_entity(A())
    with pytest.raises(KeyError):
        esper.try_remove_component(9, A)
    esper.remove_component(entity, A)
    assert esper.try_remove_component(9, A) is None
