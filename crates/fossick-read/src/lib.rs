//! fossick-read
