// Rotations. Multiply, Normalize, Dot and Angle between take quats too, and are declared with their own families.
#include "runtime/value/rotation.hpp"

#include "nodes/families.hpp"

namespace etho {

void declareRotationNodes(Registry& nodes) {
  nodes.family("Rotation");

  nodes.pure("Quat", "A quat from its components. Space is right-handed; forward is +z and up is +y.")
      .in("x", "y", "z", "w")
      .runVectorized([](double x, double y, double z, double w) {
        return Quat{x, y, z, w};
      });

  nodes.pure("Axis angle", "The right-handed rotation about an axis, in radians. A zero axis gives no rotation.")
      .in("axis", "angle")
      .touchesNothing()
      .run([](Vec3 axis, double angle) { return axisAngle(axis, angle); });

  nodes
      .pure("Euler",
            "Rolls about z, then pitches about x, then yaws about y, in radians. "
            "A positive pitch turns forward (+z) down, and a positive yaw turns it toward +x.")
      .in("pitch", "yaw", "roll")
      .touchesNothing()
      .run([](double pitch, double yaw, double roll) { return fromEuler(pitch, yaw, roll); });

  nodes
      .pure("To euler",
            "The (pitch, yaw, roll) that Euler takes: pitch from -pi/2 to pi/2, the others from -pi to pi. "
            "Facing straight up or down, roll is 0.")
      .in("value")
      .touchesNothing()
      .run([](Quat value) { return toEuler(value); });

  nodes
      .pure("Look rotation",
            "The rotation that turns +z to 'forward', and +y as near to 'up' as it can. "
            "An 'up' that is zero or parallel gives no roll, and a zero 'forward' no rotation.")
      .in("forward", "up")
      .byDefault(Vec3{0, 1, 0})
      .touchesNothing()
      .run([](Vec3 forward, Vec3 up) { return lookRotation(forward, up); });

  nodes
      .pure("Rotation between",
            "The shortest rotation from one direction to another. "
            "Opposite ones turn about the axis nearest to +y, or about x if vertical. A zero vector gives no rotation.")
      .in("from", "to")
      .touchesNothing()
      .run([](Vec3 from, Vec3 to) { return rotationBetween(from, to); });

  nodes.pure("Inverse", "The rotation that undoes this one. A zero quat gives no rotation.")
      .in("value")
      .runVectorized([](Quat value) { return inverse(value); });

  nodes.pure("Slerp", "The rotation a share t of the shortest way from a to b, at an even speed.")
      .in("a", "b", "t")
      .touchesNothing()
      .run([](Quat a, Quat b, double t) { return slerp(a, b, t); });

  nodes.pure("Rotate", "A vec3 turned by a quat, or a vec2 by radians from +x toward +y. Its length stays the same.")
      .in("value", "by")
      .runVectorized([](Vec3 value, Quat by) { return rotate(value, by); })
      .run([](Vec2 value, double by) { return rotate(value, by); });

  nodes
      .pure("Rotate toward",
            "The rotation 'step' radians from 'from' toward 'to', or 'to' itself if that is no farther.")
      .in("from", "to", "step")
      .touchesNothing()
      .run([](Quat from, Quat to, double step) { return rotateToward(from, to, step); });
}

}  // namespace etho
