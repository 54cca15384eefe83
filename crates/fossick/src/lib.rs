//! fossick

mod catalog;

pub use catalog::{
    Catalog, CatalogTool, ResolveError, ToolHit, ToolSearch, ToolSpec, UnavailableServer,
};
