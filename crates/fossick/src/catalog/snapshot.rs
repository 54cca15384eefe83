//! The whole catalog at one moment.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::document::Document;
use super::index::Index;
use super::tool::UnavailableServer;

#[derive(Clone, Default)]
pub(super) struct Snapshot {
    servers: BTreeMap<String, Server>,
    /// The inverted index of all the tools. The first search builds it, so that many changes in a
    /// row cost only one build.
    index: OnceLock<Arc<Index>>,
}

#[derive(Clone)]
pub(super) enum Server {
    Available(Arc<[Document]>),
    /// The server's tools cannot be offered, for the reason that the host gave.
    Unavailable(String),
}

impl Snapshot {
    /// Replaces the server called `name`, or given `None`, removes it.
    pub(super) fn set(&mut self, name: &str, server: Option<Server>) {
        match server {
            Some(server) => self.servers.insert(name.to_owned(), server),
            None => self.servers.remove(name),
        };
        self.index = OnceLock::new();
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Arc::new(Index::new(self.documents())))
    }

    pub(super) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.servers.values().flat_map(|server| match server {
            Server::Available(documents) => &documents[..],
            Server::Unavailable(_) => &[],
        })
    }

    /// The unavailable servers, in order of name.
    pub(super) fn unavailable(&self) -> impl DoubleEndedIterator<Item = UnavailableServer> {
        self.servers.iter().filter_map(|(name, server)| match server {
            Server::Available(_) => None,
            Server::Unavailable(reason) => {
                Some(UnavailableServer { server: name.clone(), reason: reason.clone() })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Catalog, ToolSpec};

    #[test]
    fn only_a_search_builds_the_index_and_only_a_change_drops_it() {
        let spec = ToolSpec { name: "t".into(), description: "".into(), input_schema: true.into() };
        let catalog = Catalog::default();
        let has_index = || catalog.snapshot().index.get().is_some();
        for server in ["a", "b"] {
            catalog.set_server(server, vec![spec.clone()]);
            catalog.resolve(&format!("{server}__t")).unwrap();
            assert!(!has_index());
            catalog.search("t", 1);
            assert!(has_index());
        }
    }
}
