"""Cross-validates evolved classifiers in a scikit-learn pipeline, on three clouds of points."""

from neurula.sklearn import NeurulaClassifier
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

points, clouds = make_blobs(n_samples=150, n_features=10, centers=3, random_state=0)
classifier = NeurulaClassifier(goal=1, max_lives=10_000)
pipeline = make_pipeline(PCA(n_components=2), classifier)

print(f"Mean accuracy: {cross_val_score(pipeline, points, clouds, cv=3).mean():.2f}")
pipeline.fit(points, clouds)
print(classifier.genome_)
