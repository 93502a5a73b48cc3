//! Read, edit, check and compose agent skills.
