//! Gives new numbers to the ids in a tree. It goes by their types, so that none can be missed.

use rmpv::Value;
use serde::de::DeserializeOwned;
use serde::ser::{self, Serialize, Serializer};

use super::tree;
use crate::{Fault, packed};

/// The new id, from the name of an id's type and its old number. None leaves it as it is.
pub type NewIds<'a> = &'a dyn Fn(&str, u16) -> Option<u16>;

/// Apart from its ids, the tree must be a `T` already.
pub fn renumber<T: Serialize + DeserializeOwned>(tree: &mut Value, new: NewIds) -> Result<(), Fault> {
    let (mut old, mut bytes) = (Vec::new(), Vec::new());
    packed::encode(&mut old, tree);
    let value: T = rmp_serde::from_slice(&old).map_err(Fault::damaged)?;
    packed::encode(&mut bytes, &Renumbered(&value, new, ""));
    *tree = tree::read(&mut &bytes[..])?;
    Ok(())
}

/// A value, a serialiser or one of its lists, with the name of the newtype that it is in.
struct Renumbered<'a, T>(T, NewIds<'a>, &'static str);

impl<T: ?Sized + Serialize> Serialize for Renumbered<'_, &T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Renumbered(serializer, self.1, self.2))
    }
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $argument:ty),*))*) => {
        $(fn $method(self, $($name: $argument),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        })*
    };
    ($($kind:ident = $method:ident($($name:ident: $argument:ty),*))*) => {
        $(type $kind = Renumbered<'a, S::$kind>;
        fn $method(self, $($name: $argument),*) -> Result<Self::$kind, S::Error> {
            Ok(Renumbered(self.0.$method($($name),*)?, self.1, ""))
        })*
    };
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Renumbered<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, name: Name, it: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_struct(name, &Renumbered(it, self.1, name))
    }

    fn serialize_u16(self, number: u16) -> Result<S::Ok, S::Error> {
        self.0.serialize_u16(self.1(self.2, number).unwrap_or(number))
    }

    fn serialize_some<T: ?Sized + Serialize>(self, it: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_some(&Renumbered(it, self.1, ""))
    }

    fn serialize_newtype_variant<T>(self, a: Name, b: u32, c: Name, it: &T) -> Result<S::Ok, S::Error>
    where
        T: ?Sized + Serialize,
    {
        self.0.serialize_newtype_variant(a, b, c, &Renumbered(it, self.1, ""))
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }

    pass_on! {
        serialize_bool(a: bool) serialize_char(a: char) serialize_str(a: &str) serialize_bytes(a: &[u8])
        serialize_i8(a: i8) serialize_i16(a: i16) serialize_i32(a: i32) serialize_i64(a: i64)
        serialize_u8(a: u8) serialize_u32(a: u32) serialize_u64(a: u64) serialize_f32(a: f32) serialize_f64(a: f64)
        serialize_none() serialize_unit() serialize_unit_struct(a: Name) serialize_unit_variant(a: Name, b: u32, c: Name)
    }

    pass_on! {
        SerializeSeq = serialize_seq(a: Option<usize>) SerializeMap = serialize_map(a: Option<usize>)
        SerializeTuple = serialize_tuple(a: usize) SerializeStruct = serialize_struct(a: Name, b: usize)
        SerializeTupleStruct = serialize_tuple_struct(a: Name, b: usize)
        SerializeTupleVariant = serialize_tuple_variant(a: Name, b: u32, c: Name, d: usize)
        SerializeStructVariant = serialize_struct_variant(a: Name, b: u32, c: Name, d: usize)
    }
}

macro_rules! members {
    ($($kind:ident { $($method:ident($($name:ident)?))* })*) => {
        $(impl<S: ser::$kind> ser::$kind for Renumbered<'_, S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: ?Sized + Serialize>(&mut self, $($name: Name,)? it: &T) -> Result<(), S::Error> {
                self.0.$method($($name,)? &Renumbered(it, self.1, ""))
            })*

            pass_on! { end() }
        })*
    };
}

members! {
    SerializeSeq { serialize_element() } SerializeMap { serialize_key() serialize_value() }
    SerializeTuple { serialize_element() } SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() } SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
