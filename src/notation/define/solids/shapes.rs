//! The regular solids: their faces, each with its name, its colour and its place in the net.

use glam::DVec3;

/// The planes of a shape's faces all lie at a distance of 1 from its middle.
#[derive(Clone, Copy)]
pub(super) struct Shape(pub &'static [Face]);

pub(super) struct Face {
    pub name: &'static str,
    /// How far its normal points upwards, from -1 to 1.
    height: f64,
    /// The degrees from the front round to its normal, by way of the right.
    bearing: f64,
    /// The name of its usual colour.
    pub colour: &'static str,
    /// The face from which it unfolds. The front names itself.
    pub hinge: &'static str,
    /// Its [place](crate::puzzle::Side::place).
    pub place: &'static str,
    /// [How to see it](crate::puzzle::Side::to_see).
    pub to_see: &'static str,
}

const AS_HELD: &str = "look at it as you hold it";
const TIP_FORWARDS: &str = "tip the top towards you";
const TIP_BACK: &str = "tip the top away from you, until the front is up";
const TURN_ROUND: &str = "turn the puzzle half way round, with the top still up";

#[rustfmt::skip]
pub(super) const CUBE: Shape = Shape(&[
    face("U", [1.0, 0.0], "white", "F", "top", TIP_FORWARDS),
    face("R", [0.0, 90.0], "red", "F", "right", "turn the right side towards you, with the top still up"),
    face("F", [0.0, 0.0], "green", "F", "front", AS_HELD),
    face("D", [-1.0, 0.0], "yellow", "F", "bottom", TIP_BACK),
    face("L", [0.0, 270.0], "orange", "F", "left", "turn the left side towards you, with the top still up"),
    face("B", [0.0, 180.0], "blue", "R", "back", TURN_ROUND),
]);

const THIRD: f64 = 1.0 / 3.0;

#[rustfmt::skip]
pub(super) const TETRAHEDRON: Shape = Shape(&[
    face("F", [THIRD, 0.0], "green", "F", "front", AS_HELD),
    face("L", [THIRD, 240.0], "red", "F", "left", "turn it towards you, with the top corner at the upper right"),
    face("R", [THIRD, 120.0], "blue", "F", "right", "turn it towards you, with the top corner at the upper left"),
    face("D", [-1.0, 0.0], "yellow", "F", "bottom", "tip the top away from you, until the back corner points down"),
]);

const TURN_UPRIGHT: &str = "turn it towards you, with the top still up";

/// It lies on a face, with a corner of the top face in front. The names are those of cubing.js.
#[rustfmt::skip]
pub(super) const OCTAHEDRON: Shape = Shape(&[
    face("U", [1.0, 0.0], "white", "R", "top", "turn the right side towards you, and then tip the top towards you"),
    face("R", [THIRD, 60.0], "red", "F", "right", TURN_UPRIGHT),
    face("F", [-THIRD, 0.0], "green", "F", "front", AS_HELD),
    face("D", [-1.0, 0.0], "yellow", "F", "bottom", TIP_BACK),
    face("L", [THIRD, 300.0], "violet", "F", "left", TURN_UPRIGHT),
    face("B", [THIRD, 180.0], "blue", "BR", "back", TURN_ROUND),
    face("BR", [-THIRD, 120.0], "silver", "R", "back right", TURN_UPRIGHT),
    face("BL", [-THIRD, 240.0], "orange", "L", "back left", TURN_UPRIGHT),
]);

/// 1/√5, the cosine of the angle between the normals of a dodecahedron's neighbouring faces.
const RING: f64 = 0.447_213_595_499_957_9;
const BESIDE_TOP: &str = "turn it towards you, with the top side where the net has it";
const BESIDE_BOTTOM: &str = "turn it towards you, with the bottom side where the net has it";

/// The names are those of cubing.js. The net is a flower round the top, and one round the bottom.
#[rustfmt::skip]
pub(super) const DODECAHEDRON: Shape = Shape(&[
    face("U", [1.0, 0.0], "white", "F", "top", TIP_FORWARDS),
    face("R", [RING, 72.0], "red", "U", "right", BESIDE_TOP),
    face("F", [RING, 0.0], "green", "F", "front", AS_HELD),
    face("L", [RING, 288.0], "violet", "U", "left", BESIDE_TOP),
    face("BL", [RING, 216.0], "yellow", "U", "upper back left", BESIDE_TOP),
    face("BR", [RING, 144.0], "blue", "U", "upper back right", BESIDE_TOP),
    face("D", [-1.0, 0.0], "silver", "DR", "bottom", "turn it towards you, with the back side above it"),
    face("DR", [-RING, 108.0], "pink", "R", "lower back right", BESIDE_BOTTOM),
    face("B", [-RING, 180.0], "lime", "D", "back", BESIDE_BOTTOM),
    face("DL", [-RING, 252.0], "orange", "D", "lower back left", BESIDE_BOTTOM),
    face("FL", [-RING, 324.0], "cyan", "D", "lower front left", BESIDE_BOTTOM),
    face("FR", [-RING, 36.0], "tan", "D", "lower front right", BESIDE_BOTTOM),
]);

const fn face(
    name: &'static str,
    [height, bearing]: [f64; 2],
    colour: &'static str,
    hinge: &'static str,
    place: &'static str,
    to_see: &'static str,
) -> Face {
    Face { name, height, bearing, colour, hinge, place, to_see }
}

impl Face {
    /// The x axis points to the right, the y axis upwards, and the z axis to the front.
    pub fn normal(&self) -> DVec3 {
        let (across, ahead) = self.bearing.to_radians().sin_cos();
        let level = (1.0 - self.height * self.height).sqrt();
        DVec3::new(level * across, self.height, level * ahead)
    }
}

impl Shape {
    pub fn number_of(self, name: &str) -> usize {
        self.0.iter().position(|face| face.name == name).expect("it is the name of a face")
    }

    /// The direction of a face, or of the corner where some meet. Their names are apart by spaces.
    pub fn towards(self, faces: &str) -> DVec3 {
        let normals = faces.split(' ').map(|name| self.0[self.number_of(name)].normal());
        normals.sum::<DVec3>().normalize()
    }
}
