//! newsecho's methods, as plain functions of plain data. Nothing here touches a file, a database or a network.

pub mod audience;
pub mod calibration;
pub mod classify;
pub mod corpus;
pub mod formats;
pub mod graph;
pub mod learn;
pub mod links;
pub mod matching;
pub mod records;
pub mod stories;
pub mod text;
pub mod topics;
pub mod trends;
pub mod verify;
