//! Which skills are used, by the agents' own records. Those are only read, and nothing that was said is kept.

pub mod calls;
pub mod counts;
pub mod switch;

mod naming;
mod reading;
mod versions;

pub use calls::of_run;
pub use counts::count;
pub use reading::keep_up;
