"""Random operations on a world and on a model of plain dictionaries, with the misuses that must do no harm."""

import copy
import gc
import threading
import warnings

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import weft
from parts import Bag, Health, Owes, Position, Shield, make_schema
from weft import Commands, Entity, Query, Read

FIELDS = {Position: "x", Health: "points", Shield: "strength", Bag: "items"}
classes = st.sampled_from(list(FIELDS))
numbers = st.integers(0, 99)
contents = st.dictionaries(classes, numbers)
# An index into a list that the machine keeps.
picks = st.integers(0, 999)


class Trouble(Exception):
    pass


def make(cls, number):
    return Bag([number]) if cls is Bag else cls(number)


def number_in(value):
    return value.items[0] if type(value) is Bag else getattr(value, FIELDS[type(value)])


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world, self.schema = weft.World(), make_schema()
        self.schema.skip(Bag)
        self.schema.skip(Mine)
        self.model, self.links, self.timeline = {}, {}, 0
        self.handles, self.proxies, self.arrays, self.snapshots = [], [], [], []
        self.warnings = warnings.catch_warnings()
        self.warnings.__enter__()
        warnings.simplefilter("ignore", weft.KeptArrayWarning)

    def teardown(self):
        self.warnings.__exit__(None, None, None)

    def pick(self, index):
        return self.handles[index % len(self.handles)]

    def born(self, entity, values):
        assert entity not in self.model
        self.model[entity] = dict(values)
        self.handles.append(entity)

    def died(self, entity):
        self.links = {pair: amount for pair, amount in self.links.items() if entity not in pair}
        return self.model.pop(entity, None) is not None

    @initialize(values=contents)
    def start(self, values):
        self.spawn_many(3, values)

    @rule(values=contents)
    def spawn(self, values):
        self.born(self.world.spawn(*(make(*item) for item in values.items())), values)

    @rule(count=st.integers(0, 20), values=contents)
    def spawn_many(self, count, values):
        for handle in self.world.spawn_many(count, *(make(*item) for item in values.items())):
            self.born(Entity(handle), values)

    @rule(index=picks)
    def despawn(self, index):
        assert self.world.despawn(self.pick(index)) == self.died(self.pick(index))

    @rule(index=picks, cls=classes, number=numbers)
    def set(self, index, cls, number):
        if (entity := self.pick(index)) in self.model:
            self.world.set(entity, make(cls, number))
            self.model[entity][cls] = number
        else:
            with pytest.raises(weft.Error):
                self.world.set(entity, make(cls, number))

    @rule(index=picks, cls=classes)
    def remove(self, index, cls):
        entity = self.pick(index)
        assert self.world.remove(entity, cls) == (self.model.get(entity, {}).pop(cls, None) is not None)

    @rule(debtor=picks, creditor=picks, amount=numbers)
    def link(self, debtor, creditor, amount):
        pair = (self.pick(debtor), self.pick(creditor))
        if all(end in self.model for end in pair):
            self.world.link(*pair, Owes(amount))
            self.links[pair] = amount

    @rule(cls=st.sampled_from([Position, Health, Shield]), stride=st.integers(1, 4))
    def keep_proxies(self, cls, stride):
        for row, (entity, proxy) in enumerate(self.world.query(Entity, cls)):
            if row % stride == 0:
                self.proxies.append((entity, proxy, self.timeline))

    @precondition(lambda self: self.proxies)
    @rule(index=picks, number=numbers)
    def write_through_a_kept_proxy(self, index, number):
        entity, proxy, timeline = self.proxies[index % len(self.proxies)]
        cls = type(proxy)
        if timeline == self.timeline and cls in self.model.get(entity, {}):
            setattr(proxy, FIELDS[cls], number)
            self.model[entity][cls] = number
        else:
            with pytest.raises(ReferenceError):
                setattr(proxy, FIELDS[cls], number)

    @rule(cls=st.sampled_from([Position, Shield]))
    def keep_arrays(self, cls):
        for handles, values in self.world.query(Entity, cls).chunks():
            self.arrays.append(
                (cls, [Entity(handle) for handle in handles], getattr(values, FIELDS[cls]), self.timeline)
            )

    @precondition(lambda self: self.arrays)
    @rule(index=picks)
    def write_to_a_kept_array(self, index):
        """It reaches the entities that it was made for, all of them, or it reaches none."""
        cls, entities, array, timeline = self.arrays[index % len(self.arrays)]
        array += 1
        first = self.world.try_get(entities[0], Read[cls])
        if timeline == self.timeline and first is not None and number_in(first) != self.model[entities[0]][cls]:
            for entity in entities:
                self.model[entity][cls] += 1

    @rule(index=picks, ending=st.sampled_from(["return", "raise", "leave a loop open"]))
    def run_a_system(self, index, ending):
        victim, kept = self.pick(index), []

        def system(query: Query[Position], commands: Commands):
            for position in query.chunks():
                position.x += 1
                kept.append(position.x)
            commands.despawn(victim)
            if ending != "return":
                kept.append(iter(query))
            if ending == "raise":
                raise Trouble

        schedule = weft.Schedule()
        schedule.add(weft.stage.update, system)
        for values in self.model.values():
            if Position in values:
                values[Position] += 1
        if ending == "raise":
            with pytest.raises(Trouble):
                schedule.run(self.world, 1)
        else:
            schedule.run(self.world, 1)
            self.died(victim)

    @precondition(lambda self: self.model)
    @rule(index=picks, on_a_thread=st.booleans())
    def change_the_structure_in_a_loop(self, index, on_a_thread):
        refused = []

        def change():
            with pytest.raises(weft.Error):
                self.world.despawn(list(self.model)[index % len(self.model)])
            refused.append(True)

        for _ in self.world.query(Entity):
            if on_a_thread:
                thread = threading.Thread(target=change)
                thread.start()
                thread.join()
            else:
                change()
            break
        assert refused

    @rule(index=picks)
    def drop_a_component_whose_finaliser_despawns(self, index):
        victim, world = self.pick(index), self.world
        mine = Mine(lambda: world.despawn(victim))
        carrier = world.spawn(mine)
        del mine
        world.despawn(carrier)
        if victim != carrier:
            self.died(victim)

    @rule()
    def lose_a_copy_of_the_world_in_the_middle_of_its_loop(self):
        other = weft.World()
        other.restore(self.world.snapshot())
        other.set_resource(Bag([other]))
        loop = iter(other.query(Entity, Bag))
        del other
        gc.collect(1)
        assert {entity: bag.items[0] for entity, bag in loop} == self.numbers_of(Bag)

    @rule()
    def snapshot(self):
        state = (copy.deepcopy({int(entity): values for entity, values in self.model.items()}), dict(self.links))
        self.snapshots.append((self.world.snapshot(), weft.hash(self.world, self.schema), state))

    @precondition(lambda self: self.snapshots)
    @rule(index=picks, save=st.sampled_from([None, "json", "binary"]))
    def go_back(self, index, save):
        snapshot, hashed, (model, links) = self.snapshots[index % len(self.snapshots)]
        if save is None:
            self.world.restore(snapshot)
        else:
            getattr(weft, f"from_{save}")(self.world, self.schema, getattr(weft, f"to_{save}")(snapshot, self.schema))
        self.model = {
            Entity(entity): {cls: number for cls, number in values.items() if not (save and cls is Bag)}
            for entity, values in model.items()
        }
        self.links = dict(links)
        self.timeline += 1
        assert weft.hash(self.world, self.schema) == hashed

    def numbers_of(self, cls):
        return {entity: values[cls] for entity, values in self.model.items() if cls in values}

    @invariant()
    def the_world_is_the_model(self):
        assert sorted(self.world.query(Entity)) == sorted(self.model)
        for cls in FIELDS:
            found = {entity: number_in(value) for entity, value in self.world.query(Entity, Read[cls])}
            assert found == self.numbers_of(cls)
        pairs = [(source, target) for source in self.model for target in self.world.targets(source, Owes)]
        assert {pair: self.world.link_data(*pair, Owes).amount for pair in pairs} == self.links


class Mine:
    def __init__(self, explode):
        self.explode = explode

    def __del__(self):
        self.explode()


TestWorldAgainstAModel = Machine.TestCase
