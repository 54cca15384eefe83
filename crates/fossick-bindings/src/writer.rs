//! Converting a result to another language's values, by way of its serde form.
//!
//! serde_json will not do, because the packages treat structs and maps differently. Node renames a
//! struct's fields but not a map's keys, and Python makes an object of one and a dict of the other.
//! A [`Writer`] is a serializer with just enough methods for that.

use std::ffi::{OsStr, OsString};

use serde::ser::{self, Error, Impossible};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A value with no parts.
#[allow(missing_docs, reason = "the names say it all")]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(&'a str),
    /// A path that is not valid Unicode.
    Path(&'a OsStr),
}

/// A value with parts.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Container {
    List,
    Tuple,
    Map,
    /// With the name of its type.
    Struct(&'static str),
}

/// Receives a value piece by piece. A container's parts come between its `begin` and its `end`.
pub trait Writer {
    /// Why a value could not be written.
    type Error: Error;

    /// Writes a value.
    fn scalar(&mut self, value: Scalar<'_>) -> Result<(), Self::Error>;
    /// Starts a container.
    fn begin(&mut self, container: Container);
    /// Ends the container that was started last.
    fn end(&mut self, container: Container) -> Result<(), Self::Error>;
    /// Names the next value in a map.
    fn key(&mut self, key: &str) -> Result<(), Self::Error>;
    /// Names the next value in a struct.
    fn field(&mut self, name: &'static str);
    /// Says that the form leaves out this field of a struct, because it is `None`.
    fn absent_field(&mut self, name: &'static str) -> Result<(), Self::Error>;
}

/// Gives the serde form of `value` to `writer`.
pub fn write<W: Writer>(value: &(impl Serialize + ?Sized), writer: &mut W) -> Result<(), W::Error> {
    value.serialize(Serializer(writer))
}

struct Serializer<'w, W>(&'w mut W);

/// Serializes the parts of a container.
struct Parts<'w, W>(&'w mut W, Container);

impl<'w, W: Writer> Serializer<'w, W> {
    fn begin(self, container: Container) -> Result<Parts<'w, W>, W::Error> {
        self.0.begin(container);
        Ok(Parts(self.0, container))
    }
}

fn unsupported<T, E: Error>(name: &str) -> Result<T, E> {
    Err(E::custom(format!("the packages have no form for {name}")))
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $variant:ident,)*) => {$(
        fn $method(self, value: $type) -> Result<(), W::Error> {
            self.0.scalar(Scalar::$variant(value.into()))
        }
    )*};
}

impl<'w, W: Writer> ser::Serializer for Serializer<'w, W> {
    type Ok = ();
    type Error = W::Error;
    type SerializeSeq = Parts<'w, W>;
    type SerializeTuple = Parts<'w, W>;
    type SerializeMap = Parts<'w, W>;
    type SerializeStruct = Parts<'w, W>;
    type SerializeTupleStruct = Impossible<(), W::Error>;
    type SerializeTupleVariant = Impossible<(), W::Error>;
    type SerializeStructVariant = Impossible<(), W::Error>;

    scalars! {
        serialize_bool(bool) => Bool,
        serialize_i8(i8) => Signed,
        serialize_i16(i16) => Signed,
        serialize_i32(i32) => Signed,
        serialize_i64(i64) => Signed,
        serialize_u8(u8) => Unsigned,
        serialize_u16(u16) => Unsigned,
        serialize_u32(u32) => Unsigned,
        serialize_u64(u64) => Unsigned,
        serialize_f32(f32) => Float,
        serialize_f64(f64) => Float,
        serialize_str(&str) => Text,
    }

    fn serialize_char(self, value: char) -> Result<(), W::Error> {
        self.collect_str(&value)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), W::Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<(), W::Error> {
        self.0.scalar(Scalar::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), W::Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<(), W::Error> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &str) -> Result<(), W::Error> {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<(), W::Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<(), W::Error> {
        value.serialize(self)
    }

    /// The only such variant in the forms is a path that is not Unicode, written as an `OsString`.
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<(), W::Error> {
        match OsString::deserialize(json!({variant: value})) {
            Ok(path) => self.0.scalar(Scalar::Path(&path)),
            Err(_) => unsupported(name),
        }
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'w, W>, W::Error> {
        self.begin(Container::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'w, W>, W::Error> {
        self.begin(Container::Tuple)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'w, W>, W::Error> {
        self.begin(Container::Map)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts<'w, W>, W::Error> {
        self.begin(Container::Struct(name))
    }

    fn serialize_tuple_struct(
        self,
        name: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleStruct, W::Error> {
        unsupported(name)
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, W::Error> {
        unsupported(name)
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, W::Error> {
        unsupported(name)
    }
}

impl<W: Writer> ser::SerializeSeq for Parts<'_, W> {
    type Ok = ();
    type Error = W::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), W::Error> {
        write(value, self.0)
    }

    fn end(self) -> Result<(), W::Error> {
        self.0.end(self.1)
    }
}

impl<W: Writer> ser::SerializeTuple for Parts<'_, W> {
    type Ok = ();
    type Error = W::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), W::Error> {
        write(value, self.0)
    }

    fn end(self) -> Result<(), W::Error> {
        self.0.end(self.1)
    }
}

impl<W: Writer> ser::SerializeMap for Parts<'_, W> {
    type Ok = ();
    type Error = W::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), W::Error> {
        match serde_json::to_value(key) {
            Ok(Value::String(key)) => self.0.key(&key),
            _ => unsupported("a key that is not a string"),
        }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), W::Error> {
        write(value, self.0)
    }

    fn end(self) -> Result<(), W::Error> {
        self.0.end(self.1)
    }
}

impl<W: Writer> ser::SerializeStruct for Parts<'_, W> {
    type Ok = ();
    type Error = W::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), W::Error> {
        self.0.field(name);
        write(value, self.0)
    }

    fn skip_field(&mut self, name: &'static str) -> Result<(), W::Error> {
        self.0.absent_field(name)
    }

    fn end(self) -> Result<(), W::Error> {
        self.0.end(self.1)
    }
}
