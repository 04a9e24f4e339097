//! Shows a visitor every number in a value, with the name of its type, on its way to a serialiser.
//!
//! So no field that is stored can be missed. Ids, cells and points make themselves known by the names of their newtypes.

use serde::ser::{self, Error, Serialize, Serializer};

pub trait Visitor {
    /// The numbers that follow are inside this newtype.
    fn enter(&self, name: &'static str);

    /// Returns the number to write in its place.
    fn number(&self, number: u16) -> Result<u16, String>;

    fn figure(&self, _figure: f64) -> Result<(), String> {
        Ok(())
    }
}

/// A value, or a serialiser or one of its lists.
pub struct Walk<'a, T, V>(pub T, pub &'a V);

impl<T: ?Sized + Serialize, V: Visitor> Serialize for Walk<'_, &T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Walk(serializer, self.1))
    }
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $argument:ty),*))*) => {
        $(fn $method(self, $($name: $argument),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        })*
    };
    ($($kind:ident = $method:ident($($name:ident: $argument:ty),*))*) => {
        $(type $kind = Walk<'a, S::$kind, V>;
        fn $method(self, $($name: $argument),*) -> Result<Self::$kind, S::Error> {
            Ok(Walk(self.0.$method($($name),*)?, self.1))
        })*
    };
}

type Name = &'static str;

impl<'a, S: Serializer, V: Visitor> Serializer for Walk<'a, S, V> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, name: Name, it: &T) -> Result<S::Ok, S::Error> {
        self.1.enter(name);
        self.0.serialize_newtype_struct(name, &Walk(it, self.1))
    }

    fn serialize_u16(self, number: u16) -> Result<S::Ok, S::Error> {
        self.0.serialize_u16(self.1.number(number).map_err(Error::custom)?)
    }

    fn serialize_f32(self, figure: f32) -> Result<S::Ok, S::Error> {
        self.1.figure(figure.into()).map_err(Error::custom)?;
        self.0.serialize_f32(figure)
    }

    fn serialize_f64(self, figure: f64) -> Result<S::Ok, S::Error> {
        self.1.figure(figure).map_err(Error::custom)?;
        self.0.serialize_f64(figure)
    }

    fn serialize_some<T: ?Sized + Serialize>(self, it: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_some(&Walk(it, self.1))
    }

    fn serialize_newtype_variant<T>(self, a: Name, b: u32, c: Name, it: &T) -> Result<S::Ok, S::Error>
    where
        T: ?Sized + Serialize,
    {
        self.0.serialize_newtype_variant(a, b, c, &Walk(it, self.1))
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }

    pass_on! {
        serialize_bool(a: bool) serialize_char(a: char) serialize_str(a: &str) serialize_bytes(a: &[u8])
        serialize_i8(a: i8) serialize_i16(a: i16) serialize_i32(a: i32) serialize_i64(a: i64)
        serialize_u8(a: u8) serialize_u32(a: u32) serialize_u64(a: u64)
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
        $(impl<S: ser::$kind, V: Visitor> ser::$kind for Walk<'_, S, V> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: ?Sized + Serialize>(&mut self, $($name: Name,)? it: &T) -> Result<(), S::Error> {
                self.0.$method($($name,)? &Walk(it, self.1))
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
