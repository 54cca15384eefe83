mod cache;

pub(crate) use cache::DocumentCache;
