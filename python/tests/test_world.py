import numpy as np
import pytest

import weft
from parts import Bag, Frozen, Health, Owes, Position, Shield, Unit, Velocity
from weft import ChildOf, Commands, Entity, Name, Query, Read, Res, With, Without


def test_a_world_copies_a_struct_and_refers_to_an_object(world):
    position, bag = Position(1, 2), Bag()
    entity = world.spawn(position, bag)
    position.x = 9
    world.get(entity, Position).y += 1
    assert world.get(entity, Position) == Position(1, 3)
    assert world.get(entity, Bag) is bag
    assert world.components(entity) == [Bag, Position]
    assert (len(world), entity in world, repr(world)) == (1, True, "<World of 1 entities>")


def test_components_come_and_go(world):
    entity = world.spawn(Position())
    world.set(entity, Position(1), Velocity(2), Frozen())
    assert world.has(entity, Position, Velocity, Frozen) and not world.has(entity, Position, Bag)
    assert world.remove(entity, Velocity, Bag, Frozen) and not world.remove(entity, Velocity)
    assert world.try_get(entity, Velocity) is None
    with pytest.raises(KeyError, match="0v1 has no Velocity"):
        world.get(entity, Velocity)
    assert world.despawn(entity) and not world.despawn(entity)
    with pytest.raises(KeyError, match="0v1 is not alive"):
        world.get(entity, Position)
    with pytest.raises(weft.Error, match="despawned"):
        world.set(entity, Position())


@pytest.mark.parametrize(
    ("components", "error", "message"),
    [
        ((Position,), TypeError, r"Write Position\(...\)"),
        (([Position()],), TypeError, "unpack it"),
        ((weft.columns(Position),), TypeError, "is for spawn_many"),
        ((None,), TypeError, "None cannot be a component"),
        ((Owes(),), TypeError, "kind of link"),
        ((Bag(), Bag()), weft.Error, r"^spawn\(\): Bag is given twice"),
    ],
)
def test_a_wrong_spawn_makes_nothing(world, components, error, message):
    with pytest.raises(error, match=message):
        world.spawn(Velocity(), *components)
    assert len(world) == 0


def test_read_and_immutable_values_refuse_writes(world):
    class Cell(weft.Struct, immutable=True, indexed=True):
        number: int

    entity = world.spawn(Unit(), Cell(3))
    with pytest.raises(AttributeError, match=r"Unit of 0v1\. It was asked for with Read"):
        world.get(entity, Read[Unit]).home.x = 1
    with pytest.raises(AttributeError, match="immutable"):
        world.get(entity, Cell).number = 4
    world.set(entity, Cell(4))
    assert (world.find(Cell(4)), world.find_all(Cell(3))) == (entity, [])


def test_names_are_text(world):
    entity = world.spawn(Name("Zoë {0} %s\0"))
    assert (world.find("Zoë {0} %s\0"), world.get(entity, Name)) == (entity, Name("Zoë {0} %s\0"))
    assert not world.find("Zoë")
    with pytest.raises(TypeError, match="takes a str"):
        Name(3)


def test_a_clone_has_deep_copies(world):
    original = world.spawn(Position(1), Bag([[1]]))
    clone = world.clone(original)
    world.get(clone, Bag).items[0].append(2)
    assert (world.get(original, Bag), world.get(clone, Position)) == (Bag([[1]]), Position(1))


def test_a_switched_off_component_is_absent_from_queries_only(world):
    entity = world.spawn(Shield(2))
    world.switch_off(entity, Shield)
    assert not world.query(Shield) and not world.is_on(entity, Shield) and world.get(entity, Shield).strength == 2
    world.switch_on(entity, Shield)
    assert list(world.query(Shield)) == [Shield(2)]


def test_resources(world):
    world.set_resource(Position(1)).x += 1
    bag = world.set_resource(Bag())
    assert (world.resource(Read[Position]), world.resource(Bag)) == (Position(2), bag)
    kept = world.resource(Position)
    assert world.remove_resource(Position) and world.try_resource(Position) is None
    with pytest.raises(KeyError, match="no resource Position"):
        world.resource(Position)
    with pytest.raises(ReferenceError, match="the resource Position: it was removed"):
        kept.x = 1


def test_links(world):
    ada, bob, cy = world.spawn(), world.spawn(), world.spawn()
    world.link(ada, bob, Owes(30))
    world.link(ada, cy, Owes)
    world.link(cy, bob, ChildOf)
    debt = world.link_data(ada, bob, Owes)
    debt.amount += 1
    assert (world.targets(ada, Owes), world.sources(bob, Owes), world.target(cy, ChildOf)) == ([bob, cy], [ada], bob)
    assert world.linked(ada, bob, Owes) and world.link_data(ada, bob, Owes) == Owes(31)
    assert world.unlink(ada, bob, Owes) and world.link_data(ada, bob, Owes) is None
    with pytest.raises(ReferenceError, match="the link Owes from 0v1 to 1v1"):
        debt.amount = 0
    assert world.unlink(ada, Owes) and not world.unlink(ada, Owes)
    with pytest.raises(weft.Error, match="cycle"):
        world.link(bob, cy, ChildOf)
    with pytest.raises(weft.Error, match="Give its class a field"):
        world.link_data(cy, bob, ChildOf)
    with pytest.raises(TypeError, match=r"subclass of weft\.Link"):
        world.link(ada, bob, Frozen)
    world.despawn(bob)
    assert not world.alive(cy)


def test_every_match_changes_at_once(world):
    world.spawn_many(3, Position())
    world.spawn(Velocity())
    assert world.set_all(world.query(With[Position]), Bag([1])) == 3
    assert len({id(bag.items) for bag in world.query(Bag)}) == 3
    assert world.remove_all(world.query(With[Bag]), Position) == 3
    assert world.despawn_all(world.query(Without[Velocity])) == 3
    with pytest.raises(ValueError, match="another world"):
        weft.World().despawn_all(world.query(Velocity))


def test_commands_apply_at_the_end_of_their_block_unless_it_raises(world):
    old, seen = world.spawn(Shield(), Position()), []
    with world.commands() as commands:
        for entity in world.query(Entity):
            child = commands.spawn(Name("child")).then(lambda at, made: seen.append(at.get(made, Name)))
            commands.link(child, entity, ChildOf)
            commands.link(entity, child, Owes(2))
            commands.set(entity, Bag())
            commands.remove(entity, Position)
            commands.switch_off(entity, Shield)
        assert (len(world), commands.size) == (1, 7)
    assert (seen, world.components(old), world.is_on(old, Shield)) == ([Name("child")], [Bag, Shield], False)
    assert world.targets(old, Owes) == world.sources(old, ChildOf) == [world.find("child")]

    with pytest.raises(ZeroDivisionError), world.commands() as commands:
        commands.despawn(old)
        raise ZeroDivisionError
    assert commands.apply() == 0 and old in world
    with pytest.raises(ValueError, match="Pending"):
        commands.despawn(child)


def test_hooks_see_values_and_queue_changes(world):
    log = []
    world.set_resource(Bag())

    def greet(entity, health, commands: Commands, bag: Res[Bag], others: Query[Read[Health]]):
        health.points += 1
        bag.items.append(len(others))
        commands.set(entity, Frozen())

    world.on_add(Health, greet)
    world.on_set(Health, lambda entity, old, now: log.append((old.points, now.points)))
    world.on_remove(Health, lambda entity, health: log.append(health.points))
    world.on_match([With[Health], With[Frozen]], lambda entity: log.append("match"))
    world.on_unmatch(With[Frozen], lambda entity: log.append("unmatch"))
    world.on_link(Owes, lambda source, target: log.append("link"))
    world.on_unlink(Owes, lambda source, target: log.append("unlink"))
    entity = world.spawn(Health(1))
    world.set(entity, Health(7))
    world.link(entity, world.spawn(), Owes)
    world.despawn(entity)
    assert log[:3] == ["match", (2, 7), "link"] and set(log[3:]) == {7, "unmatch", "unlink"}
    assert world.resource(Bag).items == [1]


def test_a_hook_stays_connected_until_it_is_told_otherwise(world):
    log = []
    with world.on_add(Bag, lambda entity, bag: log.append(entity)) as subscription:
        entity = world.spawn(Bag())
    world.spawn(Bag())
    assert log == [entity] and not subscription.connected


def test_a_hook_with_a_wrong_signature_is_refused(world):
    def per_entity(entity, value, position: Position):
        pass

    with pytest.raises(TypeError, match="must take 3 positional arguments"):
        world.on_set(Health, lambda entity, value: None)
    with pytest.raises(TypeError, match="Parameter 'position' of the hook 'per_entity'"):
        world.on_add(Health, per_entity)


def test_a_rule_refuses_a_whole_call(world):
    world.validate(Health, lambda entity, health: health.points > 0 or "it must be positive")
    with pytest.raises(weft.Error, match=r"^spawn_many\(\).*it must be positive"):
        world.spawn_many(3, weft.columns(Health, points=np.array([1, 0, 1])))
    assert len(world) == 0 and world.spawn(Health(1))
