"""Small scenes with rigid bodies, joints and turning obstacles. Each does its work by t = 1."""

from liberty import Scene

BRACKET = [(0, 0), (1, 0), (1, 0.4), (0.4, 0.4), (0.4, 1), (0, 1)]


def flying():
    """Bodies that meet each other, a disk and a paddle, with edits of each."""
    scene = Scene()
    scene.add_box((-4, -4), (4, 4))
    paddle = scene.add_wall((1, -3), (3, -3), spin=2)
    crate = scene.add_rectangle((-1.5, 0.2), (1, 0.6), (4, 0), angle=0.3, spin=1, name="crate")
    scene.add_body(BRACKET, (-1, 0), radius=0.05)
    scene.add_disk((2.6, -1.8), (0, -3), radius=0.2)
    needle = scene.add_capsule((-3, 3), (-2, 3.2), (0, 4), radius=0)
    scene.at(0.3).add_rectangle((3, 3), (0.5, 0.5), (3, 0), angle=0.2)
    scene.at(0.35).add_rectangle((-3, -3), (0.5, 0.5), (0, -3), angle=0.1)
    scene.at(0.4).add_disk((0, 3), radius=0.1)
    scene.at(0.45).place(needle, angle=0.1, spin=2)
    scene.at(0.5).set_disk(crate, radius=0.02, mass=2)
    scene.at(0.6).move_obstacle(paddle, spin=-1)
    scene.at(0.7).remove(needle)
    scene.at(0.75).move_obstacle(paddle, velocity=(0.1, 0))
    scene.at(0.8).move_obstacle(0, spin=0.01)
    return scene


def machine():
    """Joints that are made, driven, cut and broken. It has no rigid body."""
    scene = Scene(gravity=(0, -10))
    wheel, bead, bob, weight = scene.add_disks([(0, 0), (2, 0), (4, 0), (6, 0)], radius=0.25)
    motor = scene.add_hinge(wheel, at=(0.1, 0), motor_speed=1, max_torque=5)
    slider = scene.add_slider(bead, direction=(1, 1), limits=(-0.2, 1))
    scene.add_hinge(bob, at=(3.5, 0), breaks_at=15)
    scene.at(0.2).add_rope(weight, at=((6.1, 0), (6, 1)))
    scene.at(0.3).set_motor(motor, -1)
    scene.at(0.6).cut(slider)
    scene.at(0.65).add_spring(bead, bob, stiffness=1)
    scene.at(0.7).set_motor(motor, None)
    scene.at(0.8).remove(weight)
    return scene


def resting():
    """A crate that slides to rest, and a plank that lies still."""
    scene = Scene(gravity=(0, -10), friction=0.5, restitution=0.1)
    scene.add_plane((0, 0), (0, 1))
    crate = scene.add_rectangle((0, 0.25), (1, 0.5), (1, 0), mass=3)
    scene.add_capsule((3, 0.1), (4, 0.1), radius=0.1, mass=2)
    scene.at(0.5).kick(crate, (1, 0))
    scene.at(0.8).set_disk(crate, mass=4)
    return scene


SCENES = {"flying": flying, "machine": machine, "resting": resting}
