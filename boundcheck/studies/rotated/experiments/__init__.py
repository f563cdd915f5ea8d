"""The experiments of Goldfarb and Hand (2023): does overparameterisation lessen forgetting?"""
