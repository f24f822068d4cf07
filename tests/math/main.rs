//! Fixed point against exact big-number arithmetic that shares no method with it.

mod arithmetic;
mod cases;
mod exact;
mod geometry;
mod text;
mod trigonometry;
