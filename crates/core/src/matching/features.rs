//! Declaring a network's inputs.

/// Declares a struct of `f32` fields, with the list of their names and their values in the same order.
macro_rules! features {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: f32,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $name { $($(#[$field_doc])* pub $field: f32,)* }

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];

            pub fn values(&self) -> [f32; Self::NAMES.len()] {
                [$(self.$field),*]
            }
        }
    };
}

pub(crate) use features;
