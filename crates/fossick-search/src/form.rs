//! How paths and times are written in serde forms, for `#[serde(with = "…")]`.
//!
//! This is public only so that the `fossick` crate's requests can use it too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A path as a string. One that is not Unicode has serde's form of an [`OsString`] instead, such as
/// `{"Unix": [99, 233]}`, so that no name is lost.
pub(crate) struct PathForm<P>(pub(crate) P);

impl<P: AsRef<Path>> Serialize for PathForm<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = self.0.as_ref();
        match path.to_str() {
            Some(text) => serializer.serialize_str(text),
            None => path.as_os_str().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for PathForm<PathBuf> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PathVisitor).map(Self)
    }
}

struct PathVisitor;

impl<'de> Visitor<'de> for PathVisitor {
    type Value = PathBuf;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a path")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<PathBuf, E> {
        Ok(text.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<PathBuf, A::Error> {
        match OsString::deserialize(MapAccessDeserializer::new(map)) {
            Ok(path) => Ok(path.into()),
            Err(_) => Err(Error::invalid_type(serde::de::Unexpected::Map, &self)),
        }
    }
}

/// A duration as a number of seconds.
struct Seconds(Duration);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Duration::try_from_secs_f64(f64::deserialize(deserializer)?) {
            Ok(duration) => Ok(Self(duration)),
            Err(_) => Err(Error::custom("it must be a finite number, and not negative")),
        }
    }
}

/// A time as seconds since 1970.
pub fn unix_seconds<S: Serializer>(
    time: &Option<SystemTime>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let seconds = time.map(|time| match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs_f64(),
        Err(before) => -before.duration().as_secs_f64(),
    });
    seconds.serialize(serializer)
}

pub mod path {
    use crate::form::*;

    pub fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        PathForm(path).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        Ok(PathForm::deserialize(from)?.0)
    }
}

pub mod optional_path {
    use crate::form::*;

    pub fn serialize<S: Serializer>(
        path: &Option<impl AsRef<Path>>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        path.as_ref().map(PathForm).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<PathBuf>, D::Error> {
        Ok(Option::<PathForm<PathBuf>>::deserialize(from)?.map(|path| path.0))
    }
}

pub mod paths {
    use crate::form::*;

    pub fn serialize<S: Serializer>(paths: &[PathBuf], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.iter().map(PathForm))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
        let paths = Vec::<PathForm<PathBuf>>::deserialize(from)?;
        Ok(paths.into_iter().map(|path| path.0).collect())
    }
}

pub mod seconds {
    use crate::form::*;

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(time.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        Ok(Seconds::deserialize(from)?.0)
    }
}

pub mod optional_seconds {
    use crate::form::*;

    pub fn serialize<S: Serializer>(time: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.as_secs_f64()).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        Ok(Option::<Seconds>::deserialize(from)?.map(|seconds| seconds.0))
    }
}
