//! Products of matrices, by the kernels that also run ONNX networks.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;

/// `values` hold row after row.
pub fn rows_of(values: &[f32], columns: usize) -> Matrix<'_, f32> {
    Matrix::from_data([values.len() / columns, columns], values)
}

pub fn product(left: Matrix<f32>, right: Matrix<f32>) -> Vec<f32> {
    let mut values = vec![0.0; left.size(0) * right.size(1)];
    add_product(&mut values, left, right);
    values
}

pub fn add_product(sums: &mut [f32], left: Matrix<f32>, right: Matrix<f32>) {
    let options = GemmOptions { beta: 1.0, ..GemmOptions::default() };
    GemmExecutor::new()
        .gemm(sums, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the matrices' shapes agree");
}
