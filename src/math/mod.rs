//! Q32.32 fixed point, from integers alone, so that every machine gets the same bits.
//!
//! `bindings-csharp/Runtime/Math` is the same code in C#, and `tests/vectors/vectors.txt` pins the
//! results of both. A changed bit desyncs games and their replays, even if it is nearer the truth.

mod angle;
mod components;
mod fixed;
mod root;
mod sine;
mod text;
mod vector;
mod wide;

pub use self::fixed::Fixed;
pub use self::vector::{Vec2, Vec3};
