from sklearn.svm import SVC

from ordlab.analysis.illustrations import illustrations

TOYS = illustrations()


def test_each_task_learns_its_own_neighbourhood():
    first, second, third, _ = TOYS["toy_widths"]
    assert first[0] < second[0] / 2  # classes 1 and 2 lie closer than 2 and 3
    assert first[0] < first[1]
    assert third[1] < third[0]  # classes 3 and 4 differ in the other input


def test_only_the_sum_of_the_kernels_separates_all_classes():
    features, ranks = TOYS["sum_features"], TOYS["sum_ranks"]

    def accuracy(columns):
        rows = features[:, columns]
        return SVC(kernel="linear", C=100).fit(rows, ranks).score(rows, ranks)

    assert accuracy([0, 1]) == 1
    assert max(accuracy([0]), accuracy([1])) < 0.85
