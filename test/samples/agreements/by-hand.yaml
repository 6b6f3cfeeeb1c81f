version: 1
editable: postage.py
may_add: false
