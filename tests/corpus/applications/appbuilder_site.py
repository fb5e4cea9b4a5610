"""A Flask-AppBuilder list behind its login."""

from pathlib import Path

from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from serving import HEADERS, INVOICES, case, serve
from sqlalchemy import Column, Integer, String


class Invoice(Model):
    __tablename__ = "invoices"
    id = Column(Integer, primary_key=True)
    number = Column(String)
    supplier = Column(String)
    amount = Column(String)


class Invoices(ModelView):
    datamodel = SQLAInterface(Invoice)
    list_columns = ["number", "supplier", "amount"]


app = Flask(__name__)
app.config.update(SECRET_KEY="for this test only", SQLALCHEMY_DATABASE_URI=f"sqlite:///{Path.cwd()}/db.sqlite3")
with app.app_context():
    db = SQLA(app)
    builder = AppBuilder(app, db.session)
    builder.add_view(Invoices, "Invoices")
    builder.sm.add_user("clerk", "The", "Clerk", "clerk@example.test", builder.sm.find_role("Admin"), "a long password")
    Model.metadata.create_all(db.engine)
    db.session.add_all(Invoice(number=number, supplier=supplier, amount=amount) for number, supplier, amount in INVOICES)
    db.session.commit()
    rows = db.session.query(Invoice.number, Invoice.supplier, Invoice.amount).order_by(Invoice.id).all()
login = [
    {"op": "fill", "label": "Username", "value": "clerk"},
    {"op": "fill", "label": "Password", "value": "a long password"},
    {"op": "click", "role": "button", "name": "Sign In"},
]
serve(app, [
    case("list", "/invoices/list/", HEADERS, rows, login),
    case("last-page", "/invoices/list/?page_Invoices=9", HEADERS, rows, login),
])
