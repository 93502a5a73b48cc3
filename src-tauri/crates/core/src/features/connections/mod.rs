//! Making, using and ending connections to the accounts that skills need.

pub mod connect;
pub mod manage;

mod current;
mod discovery;
mod gemini;
mod loopback;
mod oauth;
mod provider;
mod web;

pub use current::{handover, token};
pub use gemini::{Image, generate_image};
