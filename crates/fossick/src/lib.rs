//! fossick
