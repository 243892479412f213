"""Meteors, a pygame game with rewind. Steer with the arrow keys, gather stars, and hold R to turn back time.

All that matters is in the world, the random numbers too. So rewinding is one call, and the same meteors come again.
"""

import argparse
import dataclasses
import math

import pygame

import weft
from weft import Commands, Entity, EventReader, EventWriter, Query, Random, Read, Res, Time, With

WIDTH, HEIGHT = 800, 600
STEPS_KEPT = 600


class Body(weft.Struct):
    x: float
    y: float
    radius: float


class Velocity(weft.Struct):
    x: float = 0
    y: float = 0


class Ship(weft.Struct):
    pass


class Meteor(weft.Struct):
    pass


class Star(weft.Struct):
    pass


class Touched(weft.Struct):
    """An event: the ship has met something."""

    thing: Entity


class Game(weft.Struct):
    stars: int = 0
    crashed: bool = False
    step: int = 0


@weft.traits(transient=True)
@dataclasses.dataclass
class Keys:
    """It is transient, so a rewind leaves the player's hands alone."""

    x: int = 0
    y: int = 0
    rewinding: bool = False


@weft.traits(transient=True)
@dataclasses.dataclass
class Screen:
    surface: pygame.Surface
    font: pygame.font.Font


def steer(body: Body, keys: Res[Keys], time: Time, _: With[Ship]) -> None:
    body.x = min(max(body.x + 320 * keys.x * time.delta, body.radius), WIDTH - body.radius)
    body.y = min(max(body.y + 320 * keys.y * time.delta, body.radius), HEIGHT - body.radius)


def rain(random: Res[Random], game: Res[Game], commands: Commands) -> None:
    game.step += 1
    if random.chance(0.12 + game.step / 30_000):
        body = Body(random.between(0, WIDTH), -40, random.between(8, 34))
        commands.spawn(Meteor(), body, Velocity(random.between(-50, 50), random.between(110, 260)))
    if random.chance(0.025):
        commands.spawn(Star(), Body(random.between(20, WIDTH - 20), -20, 11), Velocity(0, 120))


def fall(things: Query[Entity, Body, Read[Velocity]], time: Time, commands: Commands) -> None:
    for handles, body, velocity in things.chunks():
        body.x += velocity.x * time.delta
        body.y += velocity.y * time.delta
        for handle in handles[body.y > HEIGHT + 40]:
            commands.despawn(handle)


def collide(
    ships: Query[Read[Body], With[Ship]],
    things: Query[Entity, Read[Body], With[Velocity]],
    touches: EventWriter[Touched],
) -> None:
    ship = ships.single()
    for thing, body in things:
        if math.hypot(body.x - ship.x, body.y - ship.y) < body.radius + ship.radius:
            touches.send(Touched(thing))


def score(touches: EventReader[Touched], stars: Query[With[Star]], game: Res[Game], commands: Commands) -> None:
    for touch in touches:
        if touch.thing in stars:
            game.stars += 1
            commands.despawn(touch.thing)
        else:
            game.crashed = True


def draw_sky(screen: Res[Screen], keys: Res[Keys]) -> None:
    screen.surface.fill("#16305a" if keys.rewinding else "#0d1020")


def draw_meteor(body: Read[Body], screen: Res[Screen], _: With[Meteor]) -> None:
    pygame.draw.circle(screen.surface, "#8a7a6a", (body.x, body.y), body.radius)
    pygame.draw.circle(screen.surface, "#6b5d50", (body.x - body.radius / 3, body.y - body.radius / 4), body.radius / 4)


def outline(body: Body, reaches: list[float]) -> list[tuple[float, float]]:
    """Points at even angles around the body, from the top, at these multiples of its radius."""
    angles = [math.tau * index / len(reaches) for index in range(len(reaches))]
    return [
        (body.x + body.radius * reach * math.sin(angle), body.y - body.radius * reach * math.cos(angle))
        for angle, reach in zip(angles, reaches, strict=True)
    ]


def draw_star(body: Read[Body], screen: Res[Screen], _: With[Star]) -> None:
    pygame.draw.polygon(screen.surface, "#ffd84a", outline(body, [1.2, 0.5] * 5))


def draw_ship(body: Read[Body], screen: Res[Screen], game: Res[Read[Game]], _: With[Ship]) -> None:
    colour = "#ff5a4a" if game.crashed else "#6ee7ff"
    pygame.draw.polygon(screen.surface, colour, outline(body, [1.6, 0.7, 1.5, 0.5, 1.5, 0.7]))


def draw_status(screen: Res[Screen], game: Res[Read[Game]], keys: Res[Keys]) -> None:
    hint = "Rewinding" if keys.rewinding else "Crashed! Hold R" if game.crashed else "Arrows steer, R rewinds"
    text = f"Stars: {game.stars}     {game.step / 60:.1f} s     {hint}"
    screen.surface.blit(screen.font.render(text, True, "white"), (14, 12))


def build(screen: Screen, seed: int) -> tuple[weft.World, weft.Schedule]:
    world, schedule = weft.World(), weft.Schedule()
    for resource in (Game(), Random(seed), Keys(), screen):
        world.set_resource(resource)
    world.spawn(Ship(), Body(WIDTH / 2, HEIGHT - 80, 11))
    for system in (steer, rain, fall, collide, score):
        schedule.add(weft.stage.fixed_update, system)
    for drawing in (draw_sky, draw_meteor, draw_star, draw_ship, draw_status):
        schedule.add(weft.stage.render, drawing)
    return world, schedule


def advance(world: weft.World, schedule: weft.Schedule, history: weft.History) -> None:
    """One step forwards, or two back."""
    step = world.resource(Game).step
    if world.resource(Keys).rewinding:
        history.restore(world, max(step - 2, history.oldest or 0))
    elif not world.resource(Game).crashed:
        history.record(world, step)
        history.forget_before(step - STEPS_KEPT)
        schedule.step(world)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--frames", type=int, default=math.inf, help="end after this many")
    parser.add_argument("--screenshot", metavar="FILE", help="where to save the last frame")
    arguments = parser.parse_args()

    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Meteors")
    screen = Screen(pygame.display.set_mode((WIDTH, HEIGHT)), pygame.font.Font(None, 30))
    world, schedule = build(screen, arguments.seed)
    history, clock, keys, frames = weft.History(), pygame.time.Clock(), world.resource(Keys), 0
    while frames < arguments.frames and not any(event.type == pygame.QUIT for event in pygame.event.get()):
        held = pygame.key.get_pressed()
        if held[pygame.K_ESCAPE]:
            break
        keys.x, keys.y = held[pygame.K_RIGHT] - held[pygame.K_LEFT], held[pygame.K_DOWN] - held[pygame.K_UP]
        keys.rewinding = held[pygame.K_r]
        advance(world, schedule, history)
        schedule.present(world, clock.tick(60) / 1000)
        pygame.display.flip()
        frames += 1
    if arguments.screenshot:
        pygame.image.save(screen.surface, arguments.screenshot)
    print(world.resource(Game))


if __name__ == "__main__":
    main()
