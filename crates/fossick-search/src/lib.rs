//! fossick-search
