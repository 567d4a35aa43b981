"""Evolution: parameter spaces, ask/tell optimisers, the loop and its checkpoints. It knows no gene by name."""
