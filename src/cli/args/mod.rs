//! The options that several commands share, and the files and text that they name.

pub(crate) mod b_file;
pub(crate) mod checkpoints;
pub(crate) mod constraints;
pub(crate) mod devices;
pub(crate) mod machine;
pub(crate) mod question;
pub(crate) mod sampling;
pub(crate) mod sizes;
pub(crate) mod text;
