"""Read and clean the training corpora, and draw batches from them."""
