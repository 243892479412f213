import enum
import pickle

import numpy as np
import pandas
import pytest

import weft
from parts import Bag, Frozen, Health, Mood, Position, Shield, Unit, Velocity
from weft import Added, AnyOf, Changed, ChildOf, Entity, Name, Read, With, Without, columns


def test_terms_choose_entities_and_values(world):
    both = world.spawn(Position(1), Velocity(2), Bag())
    still = world.spawn(Position(3), Frozen())
    hidden = world.spawn(Position(4), weft.Disabled())
    assert list(world.query(Entity, Position, Read[Velocity] | None, Bag | None)) == [
        (both, Position(1), Velocity(2), Bag()),
        (still, Position(3), None, None),
    ]
    assert list(world.query(Entity, Without[Frozen])) == [both]
    assert list(world.query(Entity, AnyOf[Frozen, Shield], AnyOf[Position, Bag])) == [still]
    assert list(world.query(Entity, With[Position], Without[Frozen, Bag], weft.IncludeDisabled)) == [hidden]
    assert list(world.query(With[Frozen])) == [()]


def test_link_terms(world):
    root = world.spawn(Position(1), Frozen())
    child, grandchild = world.spawn(Velocity(1)), world.spawn(Velocity(2))
    world.link(child, root, ChildOf)
    world.link(grandchild, child, ChildOf)
    assert list(world.query(weft.Linked[ChildOf, With[Frozen]], Velocity)) == [Velocity(1)]
    assert list(world.query(Entity, weft.Unlinked[ChildOf])) == [root]
    assert list(world.query(Entity, weft.LinkedFrom[ChildOf], With[Velocity])) == [child]
    assert list(world.query(Entity, weft.Via[ChildOf, Position])) == [(child, Position(1))]
    inherited = world.query(With[Velocity], weft.Inherited[ChildOf, Position])
    assert inherited.arrays()["ChildOf.Position.x"].tolist() == [1, 1]
    assert list(world.query(Velocity).linked_to(child, ChildOf)) == [Velocity(2)]


def test_look_ups(world):
    query = world.query(Entity, Position)
    assert query.empty and query.try_single() is None
    entity, other = world.spawn(Position(1)), world.spawn()
    query.try_get(entity)[1].x += 1
    assert query.single() == query.try_single() == (entity, Position(2))
    assert entity in query and other not in query and query.try_get(other) is None
    world.spawn(Position())
    with pytest.raises(ValueError, match=r"Query\[Entity, Position\] has 2"):
        query.single()


@pytest.mark.parametrize(
    ("terms", "message"),
    [((Position(),), None), ((With,), "lacks its classes"), ((Position, Read[Position]), "twice"), ((3,), "no term")],
)
def test_a_wrong_term_is_refused(world, terms, message):
    with pytest.raises(TypeError, match=message):
        world.query(*terms)


def test_rows_that_are_kept_stay_with_their_entities(world):
    handles = world.spawn_many(6, columns(Position, x=np.arange(6)), [Bag([n]) for n in range(6)])
    query = world.query(Entity, Position, Bag)
    every_third = [position for index, (_, position, _) in enumerate(query) if index % 3 == 0]
    assert every_third == [Position(0), Position(3)]
    assert list(query) == [(handle, Position(n), Bag([n])) for n, handle in enumerate(handles.tolist())]


def test_loops_nest_and_lock_the_world_until_they_end(world):
    world.spawn_many(3, columns(Position, x=[1, 2, 3]))
    query = world.query(Position)
    assert sum(a.x * b.x for a in query for b in query) == 36
    for _ in query:
        with pytest.raises(weft.Error, match="while a loop over this world was running"):
            world.spawn()
        break
    for _ in query.chunks():
        break
    assert world.spawn()


def test_a_write_through_any_proxy_is_a_change_and_a_read_is_not(world):
    entity, other = world.spawn(Health(1)), world.spawn(Health(2))
    changed, added = world.query(Entity, Changed[Health]), world.query(Entity, Added[Health])
    kept = world.get(entity, Health)
    assert list(changed) == list(added) == [entity, other]
    assert kept.points + sum(health.points for health in world.query(Read[Health])) == 4
    assert list(changed) == []
    for _ in range(2):
        kept.points += 1
        assert (list(changed), list(added)) == ([entity], [])


def test_getting_a_tracked_object_is_a_change(world):
    @weft.traits(tracked=True)
    class Note:
        pass

    entity, changed = world.spawn(Note()), world.query(Entity, Changed[Note])
    list(changed)
    world.get(entity, Read[Note])
    assert list(changed) == []
    world.get(entity, Note)
    assert list(changed) == [entity]
    with pytest.raises(weft.Error, match="has been used already"):
        weft.traits(sparse=True)(Note)


def test_chunks_are_views_of_the_world(world):
    handles = world.spawn_many(2, Unit(), Position(), Bag())
    for entities, unit, position, bags, absent in world.query(Entity, Unit, Position, Bag, Velocity | None).chunks():
        unit.gold += np.array([1, 2])
        unit.slots[:, 1] = 7
        unit.home.y = [3, 4]
        unit.mood = Mood.angry
        unit.friend_of = entities[::-1]
        np.asarray(position)[:] = np.asarray(unit.home)
        assert (len(unit), bags, absent, np.asarray(unit)["gold"].tolist()) == (2, [Bag()] * 2, None, [1, 2])
    expected = Unit(gold=2, mood=Mood.angry, friend_of=handles[0], slots=[0, 7, 0], home=Position(0, 4))
    assert (world.get(handles[1], Unit), world.get(handles[1], Position)) == (expected, Position(0, 4))


def test_read_columns_are_read_only(world):
    world.spawn(Position())
    for position in world.query(Read[Position]).chunks():
        with pytest.raises(ValueError, match="read-only"):
            position.x += 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            position.x.flags.writeable = True
        with pytest.raises(AttributeError):
            position.z = 1


@pytest.mark.parametrize(
    ("field", "values", "error"),
    [
        ("level", [1, 256], OverflowError),
        ("level", np.array([-1, 0]), OverflowError),
        ("gold", [-1, 2**63], OverflowError),
        ("gold", 2**70, OverflowError),
        ("gold", np.array([1.5, 2]), TypeError),
        ("gold", [1.5, 2], TypeError),
        ("speed", [1, 1e39], OverflowError),
        ("speed", ["1", "2"], TypeError),
        ("awake", [0, 2], OverflowError),
        ("mood", np.array([0, 3]), ValueError),
        ("mood", [Mood.calm, 3], TypeError),
        ("home", Velocity(), TypeError),
        ("gold", [1, 2, 3], ValueError),
    ],
)
def test_values_that_do_not_fit_a_column_change_nothing(world, field, values, error):
    world.spawn_many(2, Unit())
    with pytest.raises(error):
        world.spawn_many(2, columns(Unit, **{field: values}))
    for unit in world.query(Unit).chunks():
        with pytest.raises(error):
            setattr(unit, field, values)
    assert list(world.query(Unit)) == [Unit()] * 2


def test_spawning_takes_arrays_lists_and_single_values(world):
    friend = world.spawn()
    unit = columns(Unit, mood=[Mood.calm, Mood.angry], friend_of=[friend] * 2, home=columns(Position, x=[1, 2]))
    first, second = world.spawn_many(2, unit, [Name("a"), Name("b")], [Health(1), Health(2)], Frozen(), Bag([1]))
    assert world.get(second, Unit) == Unit(mood=Mood.angry, friend_of=friend, home=Position(2))
    assert (world.find("b"), world.get(second, Health), world.has(second, Frozen)) == (second, Health(2), True)
    assert world.get(first, Bag) == world.get(second, Bag) and world.get(first, Bag) is not world.get(second, Bag)
    assert len(world.spawn_many(0, columns(Position, x=[]), [], Frozen())) == 0
    with pytest.raises(ValueError, match="list of 1 values"):
        world.spawn_many(2, [Bag()])
    with pytest.raises(TypeError, match="has a Position in it"):
        world.spawn_many(2, [Bag(), Position()])
    with pytest.raises(TypeError, match=r"Health\.points has no default"):
        columns(Health)


def test_arrays_make_a_data_frame(world):
    query = world.query(Entity, Name, Read[Unit], Read[Position] | None)
    assert len(pandas.DataFrame(query.arrays())) == 0
    ada = world.spawn(Name("Ada"), Unit(slots=[1, 2, 3], home=Position(0, 5)), Position(7))
    world.spawn(Name("Bob"), Unit())
    frame = pandas.DataFrame(query.arrays()).set_index("Name")
    world.despawn(ada)
    assert frame.loc["Ada", ["Unit.slots[2]", "Unit.home.y", "Position.x"]].tolist() == [3, 5, 7]
    assert frame["Position.x"].isna().tolist() == [False, True] and frame["entity"]["Ada"] == int(ada)


@pytest.mark.parametrize("values", [{"A": 3, "B": 7}, {"A": "a", "B": "b"}])
def test_a_column_of_an_enum_takes_its_members(world, values):
    State = enum.Enum("State", values)

    class Cell(weft.Struct):
        state: State

    world.spawn_many(3, weft.columns(Cell, state=[State.A, State.B, State.A]))
    for cell in world.query(Cell).chunks():
        is_a = cell.state == State.A
        assert type(is_a) is np.ndarray and is_a.tolist() == [True, False, True]
        for same in (cell.state != State.B, np.isin(cell.state, [State.A]), cell.state[:] == [State.A] * 3):
            assert same.tolist() == is_a.tolist()
        assert (np.roll(cell.state, 1) == State.A).tolist() == [True, True, False]
        assert pickle.loads(pickle.dumps(cell.state.copy())).tolist() == cell.state.tolist()
        cell.state[~is_a] = State.A
        cell.state = np.where([True, False, False], State.B, cell.state)
        with pytest.raises(TypeError, match="takes a State"):
            cell.state[0] = enum.Enum("Other", values).A
        with pytest.raises(TypeError, match="takes a State"):
            np.equal(cell.state, "a")
    assert [cell.state for cell in world.query(Cell)] == [State.B, State.A, State.A]
